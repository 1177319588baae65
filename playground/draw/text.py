"""Writes text. Only an author's markup is read as such, so a class named <b>& stays what it is."""

from playground.draw.rect import Rect
from playground.draw.surface import Block, Ruler, Surface

# XML, and so SVG and PowerPoint, cannot hold control characters.
_CONTROLS = {code: " " for code in (*range(32), *range(0xD800, 0xE000), 0xFFFE, 0xFFFF) if code != 10}


def printable(text: str) -> str:
    return text.translate(_CONTROLS)


def line_height(size: int) -> float:
    return size * 1.28


def write(
    surface: Surface, x: float, y: float, text: str, colour: str, size: int, bold: bool = False, align: float = 0.0
) -> None:
    """Lines centred on `y`. `align` is 0 to start at `x`, 0.5 to centre on it and 1 to end at it."""
    lines = printable(text).split("\n")
    for index, line in enumerate(lines):
        baseline = y + 0.36 * size + (index - (len(lines) - 1) / 2) * line_height(size)
        surface.text(x - align * surface.width(line, size, bold), baseline, line, colour, size, bold)


def write_fitted(surface: Surface, rect: Rect, text: str, colour: str, size: int, bold: bool = False) -> None:
    """Wrapped, and made smaller if that is what it takes to show it all."""
    # On a screen small type is of no use, but a file must hold every word.
    for trial in range(size, 5 if surface.vector else 9, -1):
        lines, room = surface.wrapped(text, rect.width, trial, bold), max(int(rect.height / line_height(trial)), 1)
        if len(lines) <= room:
            break
    else:
        lines[room - 1 :] = [surface.elided(" ".join(lines[room - 1 :]), rect.width, trial, bold)]
    write(surface, rect.left, rect.centre[1], "\n".join(lines), colour, trial, bold)


def fitted_block(
    ruler: Ruler, markup: str, width: float, height: float, size: int, bold: bool = False, align: float = 0.0
) -> Block:
    """Made smaller, if that is what it takes to show it all."""
    while (block := ruler.block(markup, width, size, bold, align)).height > height and size > 6:
        size -= 1
    return block


def write_markup(surface: Surface, rect: Rect, markup: str, colour: str, size: int, bold: bool = False) -> None:
    block = fitted_block(surface, markup, rect.width, rect.height, size, bold)
    surface.write_block(block, rect.left, max(rect.centre[1] - block.height / 2, rect.top), colour)
