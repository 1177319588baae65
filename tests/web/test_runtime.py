"""Getting the runtime, and doing without it."""

import zipfile

import playground
from playground.cli import main
from playground.export.web import runtime
from playground.lessons.course import Course, Entry
from tests.homework import homework


def test_without_the_runtime_live_is_refused_with_the_commands_name(qapp, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(runtime, "folder", lambda: tmp_path / "none")
    assert main(["render", "--lesson", "lloyd", "--live", "-o", str(tmp_path / "page.html")]) == 2
    assert "playground web-runtime" in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_a_zip_whose_files_have_other_hashes_is_refused_and_nothing_is_kept(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(runtime, "folder", lambda: tmp_path / "kept")
    with zipfile.ZipFile(given := tmp_path / "runtime.zip", "w") as archive:
        for name in runtime.PINNED:
            archive.writestr(f"web-runtime/{name}", "something else")
    assert main(["web-runtime", str(given)]) == 2
    assert "hash differs" in capsys.readouterr().err and not (tmp_path / "kept").exists()


def test_a_reading_copy_of_a_course_needs_no_runtime(qapp, tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "folder", lambda: tmp_path / "none")
    playground.render(Course("Mine", (Entry("One", homework()),)), tmp_path / "site")
    assert sorted(path.name for path in (tmp_path / "site").iterdir()) == ["1-homework.html", "index.html"]
    assert 'href="1-homework.html"' in (tmp_path / "site/index.html").read_text("utf-8")
