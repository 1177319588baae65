// Compiles Python files with the browser's own Python: node compile.mjs PYODIDE_FOLDER WORK_FOLDER
import { argv } from "node:process";
import { pathToFileURL } from "node:url";

const [, , folder, work] = argv;
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`).href);
const python = await loadPyodide();
python.mountNodeFS("/mounted", work);
python.runPython(`
import json, marshal, zipfile
from importlib.util import MAGIC_NUMBER

with zipfile.ZipFile("/mounted/sources.zip") as sources, zipfile.ZipFile("/mounted/bytecode.zip", "w") as compiled:
    for entry in sources.infolist():
        name = entry.comment.decode()
        # Docstrings would be a third of the size. The playground's assertions have no side effects.
        code = compile(sources.read(entry), name, "exec", optimize=2)
        compiled.writestr(entry.filename, MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
`);
