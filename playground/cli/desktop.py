"""Adds the installed playground to a Mac's Applications or to a Linux desktop's menu, for this user alone."""

import io
import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from playground.core import PlaygroundError
from playground.files.disk import delete, make_folder, staging
from playground.files.scenes import COURSE_SUFFIX, LESSON_SUFFIX, SCENE_SUFFIX

NAME, ID = "Model Playground", "model-playground"
KINDS = {"scene": SCENE_SUFFIX, "lesson": LESSON_SUFFIX, "course": COURSE_SUFFIX}
ICON = Path(__file__).parents[1] / "gui" / "icon.png"
# -P keeps a folder named playground, wherever the desktop starts us, from being run in our place.
COMMAND = (sys.executable, "-P", "-m", "playground", "--no-terminal")
LSREGISTER = "/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework/Support/lsregister"


def _quoted(word: str) -> str:
    """For an Exec line, whose backslashes are read twice."""
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("\\", "\\\\").replace("%", "%%") + '"'


def linux_files(data: Path) -> dict[Path, bytes]:
    types = {kind: f"application/x-{ID}-{kind}" for kind in KINDS}
    entry = {
        "Type": "Application",
        "Name": NAME,
        "Comment": "See how machine-learning algorithms work",
        "Exec": " ".join([*map(_quoted, COMMAND), "%f"]),
        "Icon": ID,
        "Categories": "Education;Math;",
        "MimeType": "".join(f"{each};" for each in types.values()),
    }
    declared = "".join(
        f'<mime-type type="{types[kind]}"><comment>{NAME} {kind}</comment><icon name="{ID}"/>'
        f'<glob pattern="*{suffix}"/></mime-type>'
        for kind, suffix in KINDS.items()
    )
    lines = ["[Desktop Entry]", *(f"{key}={value}" for key, value in entry.items()), ""]
    database = f'<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">{declared}</mime-info>'
    return {
        data / "applications" / f"{ID}.desktop": "\n".join(lines).encode(),
        data / "mime" / "packages" / f"{ID}.xml": f'<?xml version="1.0"?>\n{database}\n'.encode(),
        data / "icons" / "hicolor" / "256x256" / "apps" / f"{ID}.png": ICON.read_bytes(),
    }


def mac_files(bundle: Path) -> dict[Path, bytes]:
    from PIL import Image

    Image.open(ICON).save(icon := io.BytesIO(), "ICNS")
    description = {
        "CFBundleName": NAME,
        "CFBundleIdentifier": f"local.{ID}",
        "CFBundleExecutable": ID,
        "CFBundleIconFile": ID,
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": version(ID),
        "NSHighResolutionCapable": True,
        # Without this, a bundle that starts from a script is taken for an Intel program, and asks for Rosetta.
        "LSArchitecturePriority": ["arm64", "x86_64"],
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": f"{NAME} {kind}",
                "CFBundleTypeExtensions": [suffix[1:]],
                "CFBundleTypeIconFile": ID,
                "CFBundleTypeRole": "Editor",
            }
            for kind, suffix in KINDS.items()
        ],
    }
    return {
        bundle / "Contents" / "Info.plist": plistlib.dumps(description),
        bundle / "Contents" / "MacOS" / ID: f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n'.encode(),
        bundle / "Contents" / "Resources" / f"{ID}.icns": icon.getvalue(),
    }


def _plan(system: str) -> tuple[Path, dict[Path, bytes], list[list[str | Path]]]:
    """Where it goes, its files, and the commands that make the desktop notice."""
    if system == "win32":
        raise PlaygroundError("On Windows, the installer adds the Start-menu entry and the file types.")
    if system == "darwin":
        bundle = Path.home() / "Applications" / f"{NAME}.app"
        return bundle, mac_files(bundle), [[LSREGISTER, "-f", bundle]]
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    updates: list[list[str | Path]] = [
        ["update-mime-database", data / "mime"],
        ["update-desktop-database", data / "applications"],
    ]
    return data / "applications", linux_files(data), updates


def _announce(commands: list[list[str | Path]]) -> None:
    for command in commands:
        if shutil.which(command[0]):
            subprocess.run(command, capture_output=True, check=False)


def add(system: str = sys.platform) -> str:
    place, files, commands = _plan(system)
    for path, content in files.items():
        make_folder(path.parent)
        with staging(path) as scratch:
            scratch.write_bytes(content)
            scratch.chmod(0o755 if content.startswith(b"#!") else 0o644)
    _announce(commands)
    return f"Added {NAME} at {place}. `playground desktop --remove` takes it out again."


def remove(system: str = sys.platform) -> str:
    place, files, commands = _plan(system)
    for path in files:
        delete(path)
    if place.suffix == ".app":
        shutil.rmtree(place, ignore_errors=True)
    _announce(commands)
    return f"Removed {NAME} from {place.parent if place.suffix == '.app' else place}. Your files are kept."
