import os
import plistlib
import shutil
import subprocess

import pytest
from PIL import Image

from playground import PlaygroundError
from playground.cli import desktop

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has an installer")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setattr(desktop, "LSREGISTER", "absent")


def test_linux_gets_an_entry_an_icon_and_two_file_types_and_can_lose_them(tmp_path, monkeypatch):
    monkeypatch.setattr(desktop, "COMMAND", ("/my $pace/100%/python", "-m"))
    desktop.add("linux")
    entry, types, icon = desktop.linux_files(tmp_path / ".local/share")
    assert r'Exec="/my \\$pace/100%%/python" "-m" %f' in entry.read_text().splitlines()
    assert '"*.lesson"' in types.read_text() and '"*.playground"' in types.read_text()
    assert Image.open(icon).size == (256, 256)
    if shutil.which("desktop-file-validate"):
        subprocess.run(["desktop-file-validate", entry], check=True)
    desktop.remove("linux")
    assert not any(path.exists() for path in (entry, types, icon))


def test_a_mac_gets_a_bundle_whose_program_starts_this_playground(tmp_path):
    desktop.add("darwin")
    contents = tmp_path / "Applications/Model Playground.app/Contents"
    described = plistlib.loads((contents / "Info.plist").read_bytes())
    assert [each["CFBundleTypeExtensions"] for each in described["CFBundleDocumentTypes"]] == [
        ["playground"],
        ["lesson"],
        ["course"],
    ]
    assert Image.open(contents / "Resources" / f"{described['CFBundleIconFile']}.icns").format == "ICNS"
    program = contents / "MacOS" / described["CFBundleExecutable"]
    assert subprocess.check_output([program, "--version"], text=True).startswith("Model Playground")
    desktop.remove("darwin")
    assert list((tmp_path / "Applications").iterdir()) == []


def test_windows_is_sent_to_the_installer():
    with pytest.raises(PlaygroundError, match="installer"):
        desktop.add("win32")
