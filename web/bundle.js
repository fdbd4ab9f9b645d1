// Puts the site together in web/dist, from the engine that the argument names. web/build.sh calls it.

import { build } from "esbuild";
import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { shrunk } from "./shrink.js";

const project = fileURLToPath(new URL("..", import.meta.url));
const site = join(project, "web/dist");

/** @param {string} path */
const read = (path) => readFileSync(join(project, path), "utf8");

/** @returns {import("./src/types.js").Starter[]} */
function starters() {
  return readdirSync(join(project, "puzzles/starters")).sort().map((file) => ({
    kind: basename(file, ".toml"),
    text: read(`puzzles/starters/${file}`),
  }));
}

/**
 * The notices that the licences of the bundled packages ask for.
 * @param {string[]} inputs
 */
function licenses(inputs) {
  const folders = new Set(inputs.flatMap((path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const file = readdirSync(join(project, folder)).find((name) => /^licen[cs]e/i.test(name));
    return `${folder.replace("node_modules/", "")}\n\n${read(`${folder}/${file}`)}`;
  });
  return [`Gordian\n\n${read("LICENSE-MIT")}`, ...notices].join("\n\n");
}

rmSync(site, { recursive: true, force: true });
cpSync(join(project, "web/static"), site, { recursive: true });
writeFileSync(join(site, "engine.wasm"), shrunk(readFileSync(process.argv[2])));
const { metafile } = await build({
  absWorkingDir: project,
  entryPoints: ["web/src/main.js", "web/src/worker.js"],
  outdir: site,
  bundle: true,
  minify: true,
  target: "es2022",
  metafile: true,
  define: { STARTERS: JSON.stringify(starters()) },
});
writeFileSync(join(site, "licenses.txt"), licenses(Object.keys(metafile.inputs)));

const bytes = readdirSync(site).reduce((sum, file) => sum + gzipSync(readFileSync(join(site, file))).length, 0);
console.log(`The playground is in web/dist: ${(bytes / 1e6).toFixed(2)} MB with gzip.`);
