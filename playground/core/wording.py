"""Numbers as they are written in captions and facts."""

import math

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


def _without_trailing_zeros(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text


def percent(share: float) -> str:
    """A share as 97.8%. Only exactly all reads 100%, and only exactly none reads 0%."""
    if share in (0, 1):
        return f"{share:.0%}"
    return f"{min(max(share, 0.001), 0.999):.1%}"


def count(amount: int, noun: str, plural: str = "") -> str:
    """1 point, 2 points."""
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def superscript(value: int) -> str:
    return str(value).translate(_SUPERSCRIPTS)


def subscript(value: int) -> str:
    return str(value).translate(_SUBSCRIPTS)
