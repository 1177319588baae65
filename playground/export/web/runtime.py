"""The Python that a live page runs on: getting it once, and packing it with the playground's own code."""

import gzip
import hashlib
import io
import json
import re
import shutil
import struct
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path

from playground.core import PlaygroundError
from playground.files.disk import make_folder, read_bytes
from playground.qt.places import home

PYODIDE, PYTHON, PLATFORM = "314.0.8", "3.14", "pyemscripten_2026_0_wasm32"
PINNED = {
    f"pyodide-{PYODIDE}.tgz": "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    f"numpy-2.6.0-cp314-cp314-{PLATFORM}.whl": "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    f"contourpy-1.4.0-cp314-cp314-{PLATFORM}.whl": "fa1b787362a3856e63dd2b89449f6c384d55ee1beb8f94f4bcc871b40f02462c",
    "psygnal-0.17.0-py3-none-any.whl": "65ccbeffccd958cf83790bb1f91756affff644d94fd66a214c080f2bd27d4d85",
    "latex2mathml-3.81.1-py3-none-any.whl": "c337668441b71c819b6733905a8058ba9a9d767bae11a0c5fdacb3aff31361bd",
}
ARCHIVE, *WHEELS = PINNED
BYTECODE = "bytecode.zip"
PACKAGE = Path(__file__).parents[2]
MISSING = "A live page needs the browser's Python, which is not here yet. Run `playground web-runtime` once to get it."
_UNUSED_STANDARD = re.compile(
    r"(email|http|xmlrpc|wsgiref|unittest|multiprocessing|_pyrepl|html/parser|xml/(dom|sax)|dbm|pdb|pydoc|doctest"
    r"|imaplib|smtplib|poplib|ftplib|optparse|pickletools|ipaddress|configparser|_pyio|_pydatetime|_pydecimal|profile"
    r"|argparse|mailbox|bdb|tomllib|tarfile"
    r"|importlib/metadata|urllib/(request|robot)|statistics|compileall|trace\.|plistlib|uuid|webbrowser"
    r"|encodings/(?!__init__|aliases|utf_|latin_1|ascii|cp437|cp1252|unicode_escape))"
)
_UNUSED_IN_WHEELS = re.compile(
    r".*(/tests/|\.dist-info/|\.(pyi|pxd|h|c|a|f|pc|ini|typed)$)"
    r"|numpy/(f2py|fft|testing|distutils|_pyinstaller|random/_examples|_core/_\w*tests\.|linalg/lapack_lite)"
    r"|contourpy/util|psygnal/(containers|_pyinstaller|qt|testing|_evented_model)"
)
_ON_THE_DESKTOP_ONLY = (
    "api",
    "cli",
    "conformance",
    "export",
    "gui",
    "marking",
    "plugins",
    "qt",
    "library/course",
    "web/scripts",
)
_LIGHTER = {
    "playground/__init__.py": b"",
    "latex2mathml/__init__.py": b"",
    "psygnal/__init__.py": b"from ._signal import Signal, SignalInstance",
}
"""Their own would load much that a page has no use for, and slow its start."""
_NOTICE = f"""This page holds Model Playground (MIT), and the parts that it uses of the following software.

Pyodide {PYODIDE} is under the Mozilla Public License 2.0, https://mozilla.org/MPL/2.0/. Its source is at
https://github.com/pyodide/pyodide. It was built with Emscripten (MIT), and holds CPython {PYTHON} (PSF-2.0).

STIX Two Math is © 2001-2021 The STIX Fonts Project Authors, under the SIL Open Font License 1.1, which the font holds.
"""


def folder() -> Path:
    """The user's own, unless the installation has brought one."""
    installed = Path(sys.prefix) / "web-runtime"
    return installed if installed.is_dir() else home() / "web-runtime"


def is_installed() -> bool:
    return all((folder() / name).is_file() for name in PINNED)


def _checked(name: str, content: bytes) -> bytes:
    if hashlib.sha256(content).hexdigest() != PINNED[name]:
        raise PlaygroundError(f"“{name}” is not the file that this version needs: its hash differs. Nothing was kept.")
    return content


def _run(program: str, *arguments: str, within: Path) -> None:
    if not (found := shutil.which(program)):
        raise PlaygroundError(f"Getting the runtime needs {program}. Install it, or give a zip of the runtime's files.")
    done = subprocess.run([found, *arguments], cwd=within, capture_output=True, text=True, check=False)
    if done.returncode:
        raise PlaygroundError(f"{program} could not get the runtime. {done.stderr.strip()[-400:]}")


def _downloaded(scratch: Path) -> dict[str, bytes]:
    _run("npm", "pack", "--silent", f"pyodide@{PYODIDE}", within=scratch)
    wanted = ("==".join(name.split("-")[:2]) for name in WHEELS)
    only = ("--no-deps", "--only-binary", ":all:", "--platform", PLATFORM, "--python-version", PYTHON)
    _run("pip" if sys.platform == "win32" else "pip3", "download", "--quiet", *only, *wanted, within=scratch)
    return {path.name: path.read_bytes() for path in scratch.iterdir()}


def _unzipped(path: Path) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(read_bytes(path))) as archive:
            entries = (
                each for each in archive.infolist() if Path(each.filename).name in PINNED and each.file_size < 2e7
            )
            return {Path(each.filename).name: archive.read(each) for each in entries}
    except zipfile.BadZipFile:
        raise PlaygroundError(f"“{path.name}” is not a zip.") from None


def install(given: Path | None = None, place: Path | None = None) -> Path:
    """What is there already is not fetched again. With Node, it is compiled, so that a page starts sooner."""
    place = place or folder()
    with tempfile.TemporaryDirectory() as scratch:
        if given or not all((place / name).is_file() for name in PINNED):
            found = _unzipped(given) if given else _downloaded(Path(scratch))
            if missing := [name for name in PINNED if name not in found]:
                raise PlaygroundError(f"The runtime lacks {', '.join(missing)}.")
            contents = {name: _checked(name, found[name]) for name in PINNED}
            make_folder(place)
            for name, content in contents.items():
                (place / name).write_bytes(content)
        # Without a Node that can run Pyodide, a page compiles its code as it starts.
        with suppress(PlaygroundError):
            _compile(place, Path(scratch))
    return place


def _pyodide(place: Path) -> dict[str, bytes]:
    with tarfile.open(fileobj=io.BytesIO(_checked(ARCHIVE, read_bytes(place / ARCHIVE)))) as archive:
        return {Path(each.name).name: stream.read() for each in archive if (stream := archive.extractfile(each))}


def _zipped(content: bytes) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        yield from ((each.filename, archive.read(each)) for each in archive.infolist() if not each.is_dir())


def _standard_library(pyodide: Mapping[str, bytes]) -> dict[str, bytes]:
    found = {name: text for name, text in _zipped(pyodide["python_stdlib.zip"]) if not _UNUSED_STANDARD.match(name)}
    # latex2mathml asks this module for one function, and the real one would bring in urllib, http and email.
    return found | {"xml/sax/__init__.py": b"", "xml/sax/saxutils.py": b"from html import unescape"}


def _application(place: Path) -> dict[str, bytes]:
    found = {
        name: content
        for wheel in WHEELS
        for name, content in _zipped(_checked(wheel, read_bytes(place / wheel)))
        if not _UNUSED_IN_WHEELS.match(name)
    }
    for path in sorted(PACKAGE.rglob("*")):
        name = path.relative_to(PACKAGE).as_posix()
        if path.suffix in (".py", ".csv") and not name.startswith(_ON_THE_DESKTOP_ONLY):
            found[f"playground/{name}"] = path.read_bytes()
    return found | _LIGHTER


def _key(name: str, source: bytes) -> str:
    return hashlib.sha256(name.encode() + source).hexdigest()


def _bytecode(place: Path) -> dict[str, bytes]:
    """By the source that each was compiled from, so that none can be out of date."""
    return dict(_zipped((place / BYTECODE).read_bytes())) if (place / BYTECODE).is_file() else {}


def _compile(place: Path, scratch: Path) -> None:
    pyodide, known = _pyodide(place), _bytecode(place)
    sources = {
        name: text for name, text in (_standard_library(pyodide) | _application(place)).items() if name.endswith(".py")
    }
    keys = {name: _key(name, text) for name, text in sources.items()}
    if set(keys.values()) == known.keys():
        return
    for name, content in pyodide.items():
        (scratch / name).write_bytes(content)
    with zipfile.ZipFile(scratch / "sources.zip", "w") as archive:
        for name in (name for name in sources if keys[name] not in known):
            (entry := zipfile.ZipInfo(keys[name])).comment = name.encode()
            archive.writestr(entry, sources[name])
    _run("node", str(Path(__file__).with_name("compile.mjs")), str(scratch), str(scratch), within=scratch)
    known |= _bytecode(scratch)
    with zipfile.ZipFile(place / BYTECODE, "w") as archive:
        for key in dict.fromkeys(keys.values()):
            archive.writestr(key, known[key])


@cache
def _bundles(place: Path) -> tuple[bytes, bytes]:
    pyodide, compiled = _pyodide(place), _bytecode(place)

    def quickest(sources: Mapping[str, bytes]) -> Iterator[tuple[str, bytes]]:
        for name, content in sources.items():
            code = compiled.get(_key(name, content)) if name.endswith(".py") else None
            yield (f"{name}c", code) if code else (name, content)

    # It is not compressed, since the whole bundle is.
    with zipfile.ZipFile(library := io.BytesIO(), "w") as archive:
        for name, content in quickest(_standard_library(pyodide)):
            archive.writestr(zipfile.ZipInfo(name), content)
    lock = json.dumps({"info": json.loads(pyodide["pyodide-lock.json"])["info"], "packages": {}}).encode()
    parts = {name: pyodide[name] for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")}
    parts |= {"pyodide-lock.json": lock, "python_stdlib.zip": library.getvalue()}
    packages = {f"app/{name}": content for name, content in quickest(_application(place))}
    packages["mathematics.ttf"] = files("ziamath.fonts").joinpath("STIXTwoMath-Regular.ttf").read_bytes()
    return _packed(parts), _packed(packages)


def _packed(parts: Mapping[str, bytes]) -> bytes:
    """A length, a JSON list of names and sizes, and then the files, all gzipped."""
    index = json.dumps([(name, len(content)) for name, content in parts.items()]).encode()
    return gzip.compress(b"".join([struct.pack("<I", len(index)), index, *parts.values()]), 6, mtime=0)


def require() -> Path:
    if not is_installed():
        raise PlaygroundError(MISSING)
    return folder()


def bundles() -> tuple[bytes, bytes]:
    """Python, and then the packages."""
    return _bundles(require())


@cache
def licences(place: Path) -> str:
    texts = [_NOTICE]
    for wheel in WHEELS:
        entries = (
            (name, text)
            for name, text in _zipped(read_bytes(place / wheel))
            if re.search(r"(?i)dist-info/.*(licen|copying)", name)
        )
        texts += [f"{name}\n\n{text.decode(errors='replace')}" for name, text in entries]
    python = (Path(each) / "LICENSE.txt" for each in (sysconfig.get_path("stdlib"), sys.base_prefix))
    texts += [f"Python\n\n{path.read_text('utf-8')}" for path in python if path.is_file()][:1]
    return "\n\n\n".join(texts)
