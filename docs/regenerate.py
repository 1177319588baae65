"""Writes each algorithm's parameter table and summary keys into algorithms.md, from its declaration."""

import re
from pathlib import Path

import playground
from playground.cli.listing import default_text
from playground.conformance.soundness import typical
from playground.core import Algorithm, registry
from playground.core.parameters import Parameter, allowed

PAGE = Path(__file__).with_name("algorithms.md")


def parameter_row(parameter: Parameter) -> str:
    needs = [
        f"`{other}` is {' or '.join(str(value).lower() for value in allowed(wanted))}"
        for other, wanted in parameter.when.items()
        if not isinstance(wanted, range)
    ]
    meaning = parameter.help.replace("|", r"\|") + (f" Only where {' and '.join(needs)}." if needs else "")
    return f"| `{parameter.name}` | {parameter.describe()} | {default_text(parameter)} | {meaning} |"


def generated(algorithm: Algorithm) -> str:
    rows = ["| Parameter | Values | Default | Meaning |", "| --- | --- | --- | --- |"]
    keys = ", ".join(f"`{key}`" for key in playground.fit(algorithm, typical(algorithm)).summary)
    return "\n".join([*rows, *map(parameter_row, algorithm.parameters.values()), "", f"Summary: {keys}."])


def refreshed(page: str) -> str:
    """The prose under each heading is kept."""
    entry = re.compile(r"^(### [^\n]*: `([\w-]+)`\n.*?)^\| Parameter .*?^Summary: [^.]*\.", re.DOTALL | re.MULTILINE)
    return entry.sub(lambda found: found[1] + generated(registry.find(found[2])), page)


if __name__ == "__main__":
    PAGE.write_text(refreshed(PAGE.read_text("utf-8")), "utf-8", newline="\n")
