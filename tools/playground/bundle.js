// Writes the playground's scripts, simulator, examples and licences into a folder.
//
//   node bundle.js WASM_BUILD FOLDER [LICENCE_FILE...]
import { copyFileSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const textOf = (path) => readFileSync(path, "utf8");
const [wasmBuild, folder, ...licenceFiles] = process.argv.slice(2).map((path) => resolve(path));

const common = { bundle: true, minify: true, metafile: true, absWorkingDir: here(".") };
const page = await build({
  ...common,
  entryPoints: ["script/main.js"],
  outfile: join(folder, "playground.js"),
  loader: { ".css": "text" },
});
await build({
  ...common,
  entryPoints: ["script/worker.js"],
  outfile: join(folder, "worker.js"),
  format: "esm",
  alias: { vusim: join(wasmBuild, "vusim.js") },
});
copyFileSync(join(wasmBuild, "vusim.wasm"), join(folder, "vusim.wasm"));

// The lessons' programs are in the lessons, with or without their solutions.
const programs = here("../../programs");
const examples = readdirSync(programs, { recursive: true })
  .filter((name) => name.endsWith(".vasm") && !/^(ascendc|lessons|measured)\//.test(name))
  .sort()
  .map((name) => [name.slice(0, -".vasm".length), textOf(join(programs, name))])
  .filter(([, text]) => !/^\.(source|operator)\b/m.test(text));
writeFileSync(join(folder, "examples.json"), JSON.stringify(Object.fromEntries(examples)));

const packages = new Set(
  Object.keys(page.metafile.inputs).flatMap(
    (path) => path.match(/node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  ),
);
const licences = [...licenceFiles, ...[...packages].map((path) => here(`${path}/LICENSE`))];
const titled = (path) => `==== ${path.split("/").slice(-2).join("/")}\n\n${textOf(path)}\n`;
writeFileSync(
  join(folder, "licences.txt"),
  `${textOf(here("../../LICENSE"))}\n${licences.map(titled).join("")}`,
);
