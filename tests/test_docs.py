"""The manual's examples run, and its tables agree with the declarations."""

import re
import shlex
from pathlib import Path

import pytest

import playground
from docs.regenerate import generated, refreshed
from playground.cli import main
from playground.core import registry
from playground.files.scenes import from_json
from playground.library.datasets import DATASETS

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page.read_text("utf-8") for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


def test_the_parameter_tables_are_current():
    assert refreshed(PAGES["algorithms.md"]) == PAGES["algorithms.md"], "run docs/regenerate.py"


@pytest.mark.parametrize("algorithm", registry.algorithms(), ids=lambda each: each.id)
def test_an_algorithms_entry_agrees_with_its_declaration(algorithm):
    (entry,) = [part for part in PAGES["algorithms.md"].split("\n### ") if f": `{algorithm.id}`\n" in part]
    assert generated(algorithm) in entry
    assert algorithm.max_points == 200_000 or f"takes up to {algorithm.max_points:,} points" in " ".join(entry.split())


@pytest.mark.parametrize("page", [page for page in PAGES if re.search("```(python|sh|json)", PAGES[page])])
def test_the_examples_run(page, tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    # Nobody is there to close a window, and tests/gui opens real ones.
    monkeypatch.setattr("playground.gui.launch.launch", lambda opened, **_: opened.scene.data)
    for code in blocks(page, "python"):
        (tmp_path / "nearest_mean.py").write_text(code, "utf-8")
        exec(code, {"__name__": "__main__"})
    for text in blocks(page, "json"):
        assert from_json(page, text, playground.dataset)
    for line in "".join(blocks(page, "sh")).splitlines():
        words = shlex.split(line.removeprefix("uv run "), comments=True)
        assert words[0] != "playground" or main(words[1:]) == 0, line


def test_links_lead_somewhere_and_every_dataset_is_listed():
    for name, text in PAGES.items():
        for target, anchor in re.findall(r"\]\(([^)#:]+)#?([\w-]*)\)", text):
            file = (ROOT if name == "README.md" else ROOT / "docs") / target
            assert file.exists(), target
            assert not anchor or f"# {anchor}\n".replace("-", " ") in PAGES[file.name].lower().replace("-", " ")
    assert all(f"`{name}`" in PAGES["files.md"] for name in DATASETS if not name.startswith("anscombe"))
