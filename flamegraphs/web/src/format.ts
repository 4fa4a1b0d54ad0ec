import type { Unit } from "./data.ts";

const integerFormat = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const threeDigitFormat = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const compactFormat = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

const NOUNS: Record<Exclude<Unit, "NANOS">, string> = {
  WAITS: "wait",
  OBSERVATIONS: "observation",
  SPINS: "spin",
  PARKS: "park",
  CAS_FAILURES: "CAS failure",
  SAMPLES: "sample",
};

export function formatNumber(value: number): string {
  return (value < 100 ? threeDigitFormat : integerFormat).format(value);
}

export function formatCompact(value: number): string {
  return compactFormat.format(value);
}

export function formatCount(value: number, noun: string): string {
  const digits = formatNumber(value);
  return `${digits} ${noun}${digits === "1" ? "" : "s"}`;
}

/** Matches the format of the text reports. */
export function formatDuration(nanos: number): string {
  let value = nanos;
  let unit = "ns";
  for (const largerUnit of ["µs", "ms", "s"]) {
    if (value < 999.5) break;
    [value, unit] = [value / 1000, largerUnit];
  }
  return `${unit === "ns" || value >= 99.95 ? integerFormat.format(value) : value.toFixed(1)} ${unit}`;
}

/** Formats a round duration for an axis. */
export function formatDurationTick(nanos: number): string {
  const unitIndex = Math.max(0, Math.min(3, Math.floor(Math.log10(nanos) / 3)));
  return nanos === 0 ? "0" : `${formatNumber(nanos / 1000 ** unitIndex)} ${["ns", "µs", "ms", "s"][unitIndex] ?? ""}`;
}

export function formatAmount(value: number, unit: Unit): string {
  return unit === "NANOS" ? formatDuration(value) : formatCount(value, NOUNS[unit]);
}

/** Never rounds a nonzero `fraction` to 0%, or one below 1 to 100%. */
export function formatPercent(fraction: number): string {
  if (fraction > 0 && fraction < 0.001) return "<0.1%";
  if (fraction > 0.999 && fraction < 1 - 1e-9) return ">99.9%";
  return `${String(Number((100 * fraction).toFixed(1)))}%`;
}
