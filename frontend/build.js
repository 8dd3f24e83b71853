// Run `npm ci && npm run build` here, and commit the two files that it writes.
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: ["codemirror.js"],
  outfile: "../static/vendor/codemirror.js",
  banner: { js: "/* CodeMirror 6, MIT licence: see codemirror.LICENSE.txt. Built from frontend/. */" },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  metafile: true,
});

const packages = new Set(Object.keys(metafile.inputs).flatMap((path) => path.match(/(?<=^node_modules\/)(@[^/]+\/)?[^/]+/g) ?? []));
const licences = [...packages].sort().map((name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}`);
writeFileSync("../static/vendor/codemirror.LICENSE.txt", licences.join(`\n${"-".repeat(80)}\n`));
