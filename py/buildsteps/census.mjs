// Does what the page's worker does to start, imports some modules, and prints the files of the
// standard library that Python has then read.
// Usage: node census.mjs STANDARD_LIBRARY_ZIP MICROPIP_ZIP WHEEL MODULE...

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { loadPyodide } from "pyodide";

const [stdLibURL, micropip, wheel, ...wanted] = process.argv.slice(2);
const pyodide = await loadPyodide({ stdLibURL });
pyodide.FS.writeFile("/tmp/micropip.zip", readFileSync(micropip));
pyodide.FS.writeFile(`/tmp/${basename(wheel)}`, readFileSync(wheel));
pyodide.pyimport("sys.path").push("/tmp/micropip.zip");
await pyodide.pyimport("micropip.install")(`emfs:/tmp/${basename(wheel)}`);
for (const name of wanted) {
  try {
    pyodide.pyimport("importlib").import_module(name);
  } catch (error) {
    // The last part of the name is not a module, and the rest has been imported.
    if (error.type !== "ModuleNotFoundError") throw error;
  }
}
const listing = pyodide.runPython(`
import json, sys
library = json.__loader__.archive + "/"
specs = (getattr(module, "__spec__", None) for module in list(sys.modules.values()))
origins = {spec.origin for spec in specs if spec and spec.origin}
json.dumps([origin.removeprefix(library) for origin in origins if origin.startswith(library)])
`);
console.log(listing);
