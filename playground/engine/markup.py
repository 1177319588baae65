"""What an author types: $…$ for mathematics, **bold**, *italics* and line breaks. A backslash keeps a sign as it is."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from playground.core import subscript, superscript

_SCRIPTS = {"_": subscript, "^": superscript}
# As in Pandoc, a formula hugs its dollars and no digit follows it, so that "$5 and $6" is text.
_FORMULA = r"\$(?P<formula>(?![\s$])(?:\\.|[^$\\\n])+?)(?<!\s)\$(?!\d)"
_INSIDE = rf"(?:\\.|{_FORMULA.replace('?P<formula>', '?:')}|[^\\\n])+?"
_PARTS = re.compile(
    rf"\\(?P<sign>[$*\\{{])|{_FORMULA}"
    rf"|(?<![0-9A-Za-z*])(?P<stars>\*{{1,3}})(?![\s*])(?P<stressed>{_INSIDE})(?<![\s*])(?P=stars)(?![0-9A-Za-z*])"
)
_FIGURE = re.compile(r"(?<!\\)\{\{([\w-]+)\}\}")
_NEGATIVE = re.compile(r"([=<>(\[,&]|\\(?:leq?|geq?|approx|to|times|cdot|\\)(?![a-z]))\s*-")


def signed(latex: str) -> str:
    """TeX sets the minus in x = -1 close to its number. MathML would space it as a subtraction."""
    return _NEGATIVE.sub(r"\1{-}", latex)


class Span(NamedTuple):
    text: str
    bold: bool = False
    italic: bool = False
    is_formula: bool = False


def _spans(text: str, bold: bool, italic: bool) -> Iterator[Span]:
    place = 0
    for found in _PARTS.finditer(text):
        yield Span(text[place : found.start()], bold, italic)
        if stars := len(found["stars"] or ""):
            yield from _spans(found["stressed"], bold or stars > 1, italic or stars != 2)
        else:
            yield Span(found["sign"] or found["formula"], bold, italic, not found["sign"])
        place = found.end()
    yield Span(text[place:], bold, italic)


@lru_cache(maxsize=256)
def spans(text: str) -> tuple[Span, ...]:
    return tuple(span for span in _spans(text, False, False) if span.text)


def _letter(found: re.Match[str]) -> str:
    with suppress(KeyError):
        name = found[1].upper().replace("LAMBDA", "LAMDA")  # as Unicode spells it
        return unicodedata.lookup(f"GREEK {'CAPITAL' if found[1][0].isupper() else 'SMALL'} LETTER {name}")
    return found[0]


def _readable(latex: str) -> str:
    latex = re.sub(r"\\([a-zA-Z]+)", _letter, re.sub(r"\\displaystyle |\\color\{#\w+\} |\{\}$", "", latex))
    return re.sub(r"([_^])(?:(\d)|\{(\d{1,9})\})", lambda at: _SCRIPTS[at[1]](int(at[2] or at[3])), latex)


def plain(text: str) -> str:
    """For a file's name, a table or a screen reader. A formula reads as its LaTeX, with θ₁ for \\theta_1."""
    return "".join(_readable(span.text) if span.is_formula else span.text for span in spans(text))


def escaped(text: str) -> str:
    """The markup that shows this text just as it is."""
    if plain(text) == text and not _FIGURE.search(text):
        return text
    return re.sub(r"[$*\\]|\{(?=\{)", r"\\\g<0>", text)


def with_figures(text: str, values: Mapping[str, str]) -> str:
    """{{id}} stands for the value of a fact of the live model."""
    return _FIGURE.sub(lambda found: escaped(values.get(found[1], "…")), text)
