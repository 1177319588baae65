"""Numbers as they are written in captions and facts."""

import math
from collections.abc import Iterable
from typing import SupportsInt

_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def number(value: float, digits: int = 3) -> str:
    """At least `digits` significant digits, with a true minus sign: −0.135, 1,871, 8.92×10¹²."""
    value = float(value)
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    if 1e-4 <= abs(value) < 1e7:
        decimals = max(0, digits - 1 - math.floor(math.log10(abs(value))))
        text = _without_trailing_zeros(f"{value:,.{decimals}f}")
    else:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        text = f"{_without_trailing_zeros(mantissa)}×10{superscript(int(exponent))}"
    return text.replace("-", "−")


def from_log(log: float) -> str:
    """The number with this logarithm, even where it is too small for floating point."""
    if log == -math.inf or -9 < log < 700:
        return number(math.exp(log))
    if log < -20_000:
        return "≈ 0"
    exponent = math.floor(log / math.log(10))
    mantissa = round(math.exp(log - exponent * math.log(10)), 1)
    return f"{mantissa:g}×10{superscript(exponent)}" if mantissa < 10 else f"1×10{superscript(exponent + 1)}"


def _without_trailing_zeros(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text


def percent(share: float) -> str:
    """A share as 97.8%. Only exactly all reads 100%, and only exactly none reads 0%."""
    if share in (0, 1):
        return f"{share:.0%}"
    return f"{min(max(share, 0.001), 0.999):.1%}"


def count(amount: SupportsInt, noun: str, plural: str = "") -> str:
    """1 point, 2 points."""
    return f"{int(amount):,} {noun if amount == 1 else plural or noun + 's'}"


def default_id(words: str) -> str:
    """For a plug-in's layer, fact, chart or offer that was given no id."""
    return "-".join(words.casefold().split())


def superscript(value: int) -> str:
    return str(value).translate(_SUPERSCRIPTS)


def subscript(value: int) -> str:
    return str(value).translate(_SUBSCRIPTS)


def signed_sum(terms: Iterable[tuple[float, str]], digits: int = 3) -> str:
    """(0.5, ""), (-1, "x") and (2, "x²") as 0.5 − x + 2x². A term with a coefficient of 0 is left out."""
    text = ""
    for value, name in terms:
        if value:
            size = number(abs(value), digits)
            term = name if name and size == "1" else size + "·" * bool(name and ("×" in size or len(name) > 5)) + name
            text += (f" {'−' if value < 0 else '+'} " if text else "−" * int(value < 0)) + term
    return text or "0"
