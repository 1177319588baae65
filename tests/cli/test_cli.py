import errno
import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image

import playground
from playground.cli import main
from playground.core import registry
from playground.library.lessons import lesson

ROOT = Path(__file__).parents[2]


def alone(*arguments, **environment):
    """A new process, as on a server with no screen."""
    kept = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=kept | environment, cwd=ROOT, capture_output=True, encoding="utf-8", check=False)


def test_list_names_the_algorithms_datasets_and_lessons(capsys):
    assert main(["list", "--json"]) == 0
    listed = json.loads(capsys.readouterr().out)
    assert {each["id"]: each["task"] for each in listed["algorithms"]}["hmm"] == "sequence"
    assert "penguins" in [each["id"] for each in listed["datasets"]]
    assert main(["list"]) == 0
    text = capsys.readouterr().out
    assert all(each["id"] in text for kind in listed.values() for each in kind)


def test_fit_prints_the_summary_of_the_api(capsys):
    assert main(["fit", "--dataset", "nile", "-a", "linear", "-p", "degree=2", "--json"]) == 0
    expected = playground.fit("linear", playground.dataset("nile"), degree=2).summary["coefficients"]
    assert json.loads(capsys.readouterr().out)["coefficients"] == pytest.approx(expected)


def test_a_lesson_is_rendered_with_a_page_for_each_stage(tmp_path):
    assert main(["render", "--lesson", "kernels", "-o", str(tmp_path / "a.pdf"), "--size", "320x180"]) == 0
    stages = lesson("kernels").stages
    assert len(pypdfium2.PdfDocument(tmp_path / "a.pdf")) == sum(
        len(stage.derivation) + 2 if stage.question else max(len(stage.derivation), 1) + stage.scene.hide_model
        for stage in stages
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit", "Name the data"),
        ("fit absent.csv", os.strerror(errno.ENOENT)),
        ("fit --dataset moon", "moons"),
        ("fit --dataset moons -a smv", "svm"),
        ("fit --dataset moons -p C=-1", "C"),
        ("fit --dataset moons -p C", "NAME=VALUE"),
        ("fit --dataset line -a knn", "needs labels"),
        ("fit --dataset moons --seed -1", "seed"),
        ("render --dataset moons -o a.bmp", "names no format"),
        ("render --dataset moons -o a.png --size 99999x9", "out of range"),
        ("render --dataset moons -o a.png --step 9999", "has steps 0 to"),
        ("render --dataset moons -o a.png --probe 1", "point"),
        ("render --dataset moons -o absent/a.png", "Cannot write"),
        ("--frobnicate", "--help"),
    ],
)
def test_a_mistake_is_one_message_and_status_2(capsys, tmp_path, monkeypatch, line, cause):
    monkeypatch.chdir(tmp_path)
    assert main(line.split()) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message and not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="the others always have a display")
def test_with_no_display_the_window_is_a_sentence_and_render_works(tmp_path):
    window = alone("main.py")
    assert window.returncode == 2 and "no display" in window.stderr and len(window.stderr.splitlines()) == 1
    alone("-m", "playground", "render", "--dataset", "iris", "-o", tmp_path / "a.png", "--size", "320x180")
    assert Image.open(tmp_path / "a.png").size == (320, 180)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has Wayland")
@pytest.mark.parametrize("platform", ["", "wayland"])
def test_a_stale_wayland_display_is_no_display(tmp_path, platform):
    stale = {"WAYLAND_DISPLAY": "wayland-9", "XDG_RUNTIME_DIR": str(tmp_path), "QT_QPA_PLATFORM": platform}
    assert "no display" in alone("main.py", **stale).stderr
    assert not alone("main.py", "render", "--dataset", "iris", "-o", tmp_path / "a.svg", **stale).returncode


def test_render_works_after_another_qt_binding_was_imported(tmp_path):
    (tmp_path / "PyQt6.py").write_text("")
    script = "import sys, PyQt6, playground as p; p.render(p.fit('knn', p.dataset('iris')), sys.argv[1], (320, 180))"
    assert alone("-c", script, tmp_path / "a.png", PYTHONPATH=str(tmp_path)).stderr == ""
    assert Image.open(tmp_path / "a.png").size == (320, 180)


def test_piped_output_keeps_every_character(tmp_path):
    assert "σ.py" in alone("main.py", "copy", "svm", "-o", tmp_path / "σ.py", PYTHONIOENCODING="cp1252").stdout
    assert "猫" in alone("main.py", "fit", "猫.csv", PYTHONIOENCODING="cp1252").stderr


def test_the_version_is_the_packages(capsys):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert main(["--version"]) == 0 and capsys.readouterr().out == f"Model Playground {declared}\n"


def test_a_missing_qt_library_is_a_sentence(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "PySide6.QtWidgets", None)
    assert main([]) == 2
    assert "Qt needs a library that is missing" in capsys.readouterr().err


def test_fitting_loads_neither_qt_nor_scikit_learn():
    script = (
        "import sys, playground as p; p.fit('svm', p.dataset('moons')); print({'PySide6', 'sklearn'} & {*sys.modules})"
    )
    assert alone("-c", script).stdout == "set()\n"


def test_the_application_names_no_algorithm():
    ids = "|".join(each.id for each in registry.algorithms())
    for folder in ("engine", "draw", "gui"):
        for file in (ROOT / "playground" / folder).rglob("*.py"):
            assert not re.findall(rf"[\"']({ids})[\"']", file.read_text("utf-8")), file


@pytest.mark.parametrize("leave", ["sys.exit()", "raise SystemExit(0)", "os._exit(0)"])
@pytest.mark.parametrize("before", ["    c = np.full(len(X), -1)", "MAX_ROUNDS = 500"])
def test_code_that_leaves_early_does_not_pass_its_check(tmp_path, leave, before):
    main(["copy", "kmeans", "-o", str(file := tmp_path / "mine.py")])
    indent = " " * (len(before) - len(before.lstrip()))
    file.write_text(file.read_text("utf-8").replace(before, f"{indent}import os, sys; {leave}\n{before}"), "utf-8")
    assert main(["check", str(file)]) in (1, 2)
