// Runs esbuild once for each set of options. Prints the metafile's entry for each file that the
// runs made, with the file itself in base64.
// Usage: node bundle.mjs JSON_LIST_OF_OPTIONS

import { relative } from "node:path";
import { build } from "esbuild";

const made = {};
for (const options of JSON.parse(process.argv[2])) {
  const { metafile, outputFiles } = await build({ ...options, metafile: true, write: false });
  for (const { path, contents } of outputFiles) {
    const name = relative(options.absWorkingDir, path).replaceAll("\\", "/");
    made[name] = { ...metafile.outputs[name], base64: Buffer.from(contents).toString("base64") };
  }
}
console.log(JSON.stringify(made));
