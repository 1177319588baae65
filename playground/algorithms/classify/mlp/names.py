"""What the settings and the tables call the units and the weights."""

from collections.abc import Sequence

from playground.core import subscript, superscript


def unit_names(sizes: Sequence[int], classes: Sequence[str]) -> list[list[str]]:
    """A list for each layer, from the inputs on. In a deeper network, h₁⁽²⁾ is the first unit of hidden layer 2."""
    hidden = [
        [f"h{subscript(unit + 1)}" + f"⁽{superscript(layer)}⁾" * (len(sizes) > 3) for unit in range(units)]
        for layer, units in enumerate(sizes[1:-1], start=1)
    ]
    return [["x₁", "x₂"], *hidden, ["out"] if sizes[-1] == 1 else [f"out({name})" for name in classes]]


def weight_names(inputs: Sequence[str], units: Sequence[str]) -> list[str]:
    """Unit by unit, each with its bias first."""
    return [f"{source} → {unit}" for unit in units for source in ("bias", *inputs)]
