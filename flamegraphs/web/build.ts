// Maven runs this. `node build.ts bundle DIRECTORY` writes the page template into DIRECTORY; `node build.ts check` runs
// the type checker, the linters and the tests. A step is skipped if its inputs are unchanged since it last succeeded.
import type { Metafile } from "esbuild";
import { execSync } from "node:child_process";
import { hash } from "node:crypto";
import { existsSync, globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const MANIFESTS = ["package.json", "package-lock.json"];
const SOURCES = globSync(["*.{json,mjs,ts}", "{src,test}/**/*.*"]).sort();

const readText = (file: string) => readFileSync(file, "utf8");
const runCommand = (command: string) => execSync(command, { stdio: "inherit" });
const computeSha256 = (text: string) => hash("sha256", text, "base64");

function writeText(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

async function runIfChanged(stampFile: string, inputFiles: string[], step: () => unknown): Promise<void> {
  const digest = computeSha256(JSON.stringify(inputFiles.map((file) => [file, readText(file)])));
  if (!existsSync(stampFile) || readText(stampFile) !== digest) {
    await step();
    writeText(stampFile, digest);
  }
}

/** Returns the license text of each package that has code in the script bundle. */
function collectLicenses(metafile: Metafile): string {
  const packages = Object.values(metafile.outputs)
    .filter((output) => output.entryPoint)
    .flatMap((output) => Object.entries(output.inputs))
    .filter(([, input]) => input.bytesInOutput > 0)
    .flatMap(([file]) => /^node_modules\/([^/]+)/.exec(file)?.[1] ?? []);
  const readLicense = (name: string) => readText(`node_modules/${name}/LICENSE`).replace(/^[ \t]+/gm, "");
  return [...new Set(packages)]
    .sort()
    .map((name) => `${name}\n\n${readLicense(name).trim()}\n`)
    .join("\n\n");
}

async function bundlePage(outputDirectory: string): Promise<void> {
  // Imported dynamically, because this script installs it.
  const { build } = await import("esbuild");
  const { outputFiles, metafile } = await build({
    entryPoints: ["src/main.ts"],
    outdir: outputDirectory,
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
    target: ["chrome123", "firefox121", "safari17.5"],
  });
  const getOutput = (extension: string) =>
    outputFiles.flatMap((file) => (file.path.endsWith(extension) ? file.text : [])).join("");
  const licenses = collectLicenses(metafile);
  const script = `${getOutput(".js")}/* This page contains code from these packages.\n\n${licenses}*/\n`;
  const substitutions: Record<string, string> = {
    hash: `sha256-${computeSha256(script)}`,
    style: `<style>${getOutput(".css")}</style>`,
    scripts: `<script id="data" type="application/json">{{data}}</script>\n<script>${script}</script>`,
  };
  const page = readText("src/page.html").replace(/{{(\w+)}}/g, (match, name: string) => substitutions[name] ?? match);
  writeText(join(outputDirectory, "dev/holdup/flamegraphs/page/page.html"), page);
  // A release copies this into its licenses directory.
  writeText(join(outputDirectory, "META-INF/LICENSE-page.txt"), licenses);
}

const [task, outputDirectory] = process.argv.slice(2);
await runIfChanged("node_modules/.installed", MANIFESTS, () => runCommand("npm ci --ignore-scripts --loglevel=error"));
if (task === "bundle" && outputDirectory) {
  await runIfChanged(`${outputDirectory}.built`, SOURCES, () => bundlePage(outputDirectory));
} else if (task === "check") {
  await runIfChanged("node_modules/.checked", SOURCES, () => runCommand("npm run --silent check"));
} else {
  throw new Error("Usage: node build.ts (bundle DIRECTORY | check)");
}
