/** The package ships no types. This declares the API of version 5 that the page uses. */
declare module "d3-flame-graph" {
  import type { Selection } from "d3-selection";

  export interface PartitionNode<Datum> {
    data: Datum;
    x0: number;
    x1: number;
  }

  interface Tooltip<Datum> {
    (): void;
    show(event: MouseEvent, node: PartitionNode<Datum>): void;
    hide(): void;
  }

  interface Chart<Datum> {
    (selection: Selection<HTMLElement, Datum, null, undefined>): void;
    width(pixels: number): this;
    height(pixels: number): this;
    cellHeight(pixels: number): this;
    inverted(rootOnTop: boolean): this;
    getName(name: (node: PartitionNode<Datum>) => string): this;
    tooltip(tooltip: Tooltip<Datum>): this;
  }

  export default function flamegraph<Datum>(): Chart<Datum>;
}

declare module "*.css";
