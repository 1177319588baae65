"""The manual's examples run, and its tables agree with the declarations."""

import re
import shlex
from pathlib import Path

import pytest

import playground
from playground.cli import main
from playground.conformance import typical
from playground.core import registry
from playground.core.parameters import allowed
from playground.files.scenes import from_json
from playground.library.datasets import DATASETS
from playground.listing import default_text

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page.read_text("utf-8") for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


def parameter_rows(algorithm):
    for name, parameter in algorithm.parameters.items():
        needs = [
            f"`{other}` is {' or '.join(str(value).lower() for value in allowed(wanted))}"
            for other, wanted in parameter.when.items()
            if not isinstance(wanted, range)
        ]
        meaning = parameter.help.replace("|", r"\|") + (f" Only where {' and '.join(needs)}." if needs else "")
        yield f"| `{name}` | {parameter.describe()} | {default_text(parameter)} | {meaning} |"


def summary_line(algorithm):
    return f"Summary: {', '.join(f'`{key}`' for key in playground.fit(algorithm, typical(algorithm)).summary)}."


@pytest.mark.parametrize("algorithm", registry.algorithms(), ids=lambda each: each.id)
def test_an_algorithms_entry_agrees_with_its_declaration(algorithm):
    (entry,) = [part for part in PAGES["algorithms.md"].split("\n### ") if f": `{algorithm.id}`\n" in part]
    assert [line for line in entry.splitlines() if line.startswith("| `")] == list(parameter_rows(algorithm))
    assert summary_line(algorithm) in entry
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
