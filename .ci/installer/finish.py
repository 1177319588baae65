"""Gives the staged Windows folder its icon, its command and its licences, and drops what it never uses."""

import json
import shutil
import sys
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

from PIL import Image

UNUSED = (
    "conda-meta", "include", "libs", "Scripts", "Tools", "Library/include", "Library/lib", "Lib/test", "Lib/idlelib",
    "Lib/site-packages/bin", "Lib/site-packages/PySide6/qml", "Lib/site-packages/PySide6/translations",
    "Lib/site-packages/*/**/tests", "**/__pycache__", "**/*.pdb", "**/direct_url.json", "**/uv_cache.json",
)  # fmt: skip
NOTICES = ("licen", "copying", "notice", "ofl")
COMMON = Path("/usr/share/common-licenses")
"""Qt's and FFmpeg's wheels name the GNU licences without carrying them."""
Notice = tuple[str, str, list[Path]]


def of_python(runtime: Path) -> Iterator[Notice]:
    for record in sorted(runtime.glob("conda-meta/*.json")):
        package = json.loads(record.read_text("utf-8"))
        texts = Path(package["extracted_package_dir"], "info", "licenses").rglob("*")
        yield f"{package['name']} {package['version']}", package.get("license", ""), list(filter(Path.is_file, texts))


def of_wheels(runtime: Path) -> Iterator[Notice]:
    for wheel in sorted(distributions(path=[str(runtime / "Lib/site-packages")]), key=lambda each: each.name.lower()):
        about = wheel.metadata
        classified = [each.split(" :: ")[-1] for each in about.get_all("Classifier", []) if each.startswith("License")]
        terms = about.get("License-Expression") or ", ".join(classified) or about.get("License", "").partition("\n")[0]
        texts = [Path(str(file.locate())) for file in wheel.files or () if is_notice(str(file))]
        yield f"{wheel.name} {wheel.version}", terms, texts


def is_notice(name: str) -> bool:
    return any(part.startswith(NOTICES) for part in name.lower().split("/")) and not name.endswith((".py", ".pyc"))


def write_licences(runtime: Path, folder: Path) -> None:
    folder.mkdir()
    lines = ["Model Playground comes with these, unchanged. Each folder here holds one's own notices.", ""]
    for name, terms, texts in (*of_python(runtime), *of_wheels(runtime)):
        lines.append(f"{name}: {terms}" if terms else name)
        for place, text in enumerate(texts, start=1):
            (folder / name).mkdir(exist_ok=True)
            shutil.copyfile(text, folder / name / f"{place}-{text.stem}.txt")
    for name in ("GPL-2", "GPL-3", "LGPL-3"):
        shutil.copyfile(COMMON / name, folder / f"{name}.txt")
    lines += [
        "",
        "Qt is used under LGPL-3. Its libraries, in runtime\\Lib\\site-packages\\PySide6, may be replaced.",
        "Its source is at https://code.qt.io.",
        "av holds FFmpeg with x264 and x265, which are under the GPL. Their sources and build recipes are at",
        "https://github.com/PyAV-Org/pyav-ffmpeg.",
    ]
    (folder / "README.txt").write_text("\n".join(lines), "utf-8", newline="\r\n")


def main(stage: Path) -> None:
    runtime = stage / "runtime"
    write_licences(runtime, stage / "licences")
    Image.open(runtime / "Lib/site-packages/playground/gui/icon.png").save(stage / "icon.ico")
    (stage / "playground.cmd").write_text('@"%~dp0runtime\\python.exe" -I -m playground %*\n', newline="\r\n")
    for pattern in UNUSED:
        for path in list(runtime.glob(pattern)):
            shutil.rmtree(path, ignore_errors=True)
            path.unlink(missing_ok=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
