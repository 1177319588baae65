"""A table as text for other programs: a spreadsheet, LaTeX or Markdown. Names stay text in each."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence

from playground.core import Cell, Table
from playground.core.table import cell_text, simple_fraction
from playground.files.tables.cells import without_formula

_ESCAPES = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "[": "{[}", "*": "{*}",
    "<": "$<$", ">": "$>$", "|": "$|$", "…": r"\dots{}", "\n": " ",
}  # fmt: skip
_SIGNS = {
    "−": "-", "×": r"\times", "·": r"\cdot", "≥": r"\ge", "≤": r"\le", "≈": r"\approx", "≠": r"\ne", "∞": r"\infty",
    "∂": r"\partial", "∇": r"\nabla", "‖": r"\|", "→": r"\to", "←": r"\leftarrow", "√": r"\surd", "±": r"\pm",
    "∝": r"\propto", "∈": r"\in", "∫": r"\int", "∑": r"\sum", "∏": r"\prod", "′": "'", "″": "''", "ℓ": r"\ell",
    "½": r"\frac{1}{2}", "✓": r"\surd", "ŷ": r"\hat{y}", "ȳ": r"\bar{y}", "ᵀ": r"^{\top}", "÷": r"\div",
    "⊙": r"\odot", "∪": r"\cup", "∩": r"\cap", "↔": r"\leftrightarrow", "⟨": r"\langle", "⟩": r"\rangle",
}  # fmt: skip
_ACCENTS = {"\u0302": "hat", "\u0304": "bar", "\u0303": "tilde"}
_GREEK = re.compile(r"GREEK (?:SMALL LETTER (?!OMICRON|FINAL)|CAPITAL LETTER (?=GA|DE|TH|LA|XI|PI|SI|PH|PS|OME))(\w+)$")


def _mathematics(sign: str) -> str | None:
    if sign in _SIGNS:
        return _SIGNS[sign]
    if found := _GREEK.match(unicodedata.name(sign, "")):
        name = found[1].replace("LAMDA", "LAMBDA")
        return "\\" + (name.capitalize() if sign.isupper() else name.lower())
    if script := {"<sub>": "_", "<super>": "^"}.get(unicodedata.decomposition(sign).partition(" ")[0]):
        base = unicodedata.normalize("NFKD", sign)
        return f"{script}{{{_mathematics(base[0]) or base}}}"
    return None


def as_latex(text: str) -> str:
    """It compiles with pdfLaTeX, and needs no package."""
    parts, in_mathematics = list[str](), False
    for sign, accent in re.findall(f"(?s)(.)([{''.join(_ACCENTS)}]?)", text):
        code = _mathematics(sign)
        code = f"\\{_ACCENTS[accent]}{{{code or sign}}}" if accent and sign.isalpha() else code
        if code and in_mathematics and code[0] in "_^" and parts[-1][0] == code[0]:
            parts[-1] = parts[-1][:-1] + code[2:]
        elif code:
            is_joined = in_mathematics and parts[-1][-1].isalpha()
            parts += [" "] * is_joined + ["$"] * (not in_mathematics) + [code]
        else:
            parts.append("$" * in_mathematics + _ESCAPES.get(sign, sign))
        in_mathematics = bool(code)
    # Two dollars side by side would open a displayed formula.
    return re.sub(r"(?<!\\)\$\$", " ", "".join(parts) + "$" * in_mathematics)


def _as_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$~&#!]", r"\\\g<0>", " ".join(text.split()))


def _rows(table: Table) -> Iterator[Sequence[Cell]]:
    for index in range(table.height):
        yield [*(row := table.row(index)), *[""] * (len(table.columns) - len(row))]


def for_spreadsheet(table: Table, delimiter: str = ",") -> str:
    """Its numbers are not rounded."""
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, lineterminator="\n").writerows(
        [without_formula(cell) if isinstance(cell, str) else cell for cell in row]
        for row in (table.columns, *_rows(table))
    )
    return stream.getvalue()


def for_latex(table: Table, fractions: bool = False) -> str:
    def worded(cell: Cell) -> str:
        if fractions and not isinstance(cell, str) and (simple := simple_fraction(cell)):
            return rf"${'-' * (simple < 0)}\frac{{{abs(simple.numerator)}}}{{{simple.denominator}}}$"
        return as_latex(cell_text(cell))

    head, *body = (" & ".join(map(worded, row)) + r" \\" for row in (table.columns, *_rows(table)))
    body[len(table.rows) :] = [r"\hline", *body[len(table.rows) :]]
    opening = rf"\begin{{tabular}}{{l{'r' * (len(table.columns) - 1)}}}"
    return "\n".join([opening, head, r"\hline", *body, r"\end{tabular}", ""])


def for_markdown(table: Table, fractions: bool = False) -> str:
    head, *body = ([_as_markdown(cell_text(cell, fractions)) for cell in row] for row in (table.columns, *_rows(table)))
    rule = [":--", *["--:"] * (len(head) - 1)]
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *body))


TITLED: dict[str, Callable[[Table, bool], str]] = {
    ".csv": lambda table, _: for_spreadsheet(Table([table.title], ())) + for_spreadsheet(table),
    ".tex": lambda table, fractions: (
        f"\\noindent\\textbf{{{as_latex(table.title)}}}\n\n\\noindent\n{for_latex(table, fractions)}\\bigskip\n"
    ),
    ".md": lambda table, fractions: f"### {_as_markdown(table.title)}\n\n{for_markdown(table, fractions)}",
}


def tables_text(tables: Iterable[Table], suffix: str, fractions: bool = False) -> str:
    return "\n".join(TITLED[suffix](table, fractions) for table in tables)
