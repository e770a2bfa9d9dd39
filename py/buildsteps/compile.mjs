// Compiles each .py under a folder to a .pyc beside it, with the Python that the browser runs.
// Usage: node compile.mjs FOLDER STANDARD_LIBRARY_ZIP

import { loadPyodide } from "pyodide";

const [root, stdLibURL] = process.argv.slice(2);
// With this variable set, bytecode records its source's hash and not the time.
const pyodide = await loadPyodide({ stdLibURL, env: { SOURCE_DATE_EPOCH: "0" } });
pyodide.mountNodeFS("/sources", root);
const options = { legacy: true, quiet: 1, stripdir: "/sources" };
process.exit(pyodide.pyimport("compileall").compile_dir.callKwargs("/sources", options) ? 0 : 1);
