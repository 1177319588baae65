"""Numbers as people type them, with simple arithmetic. Nothing is run as code. The page's typed.js mirrors this."""

import math
import re
from collections.abc import Callable

from playground.core import PlaygroundError

LONGEST = 200
_SIGNS = str.maketrans("−–×·÷[]⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "--**/()0123456789-")
_POWER = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+")
_SPACED = re.compile(r"(?<=[0-9])[\s'’](?=[0-9]{3}(?![0-9]))")
_TOKEN = re.compile(r"[0-9.,]+(?:e[-+]?[0-9]+)?|[a-z]+(?:2|10)?|\S")
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt, "√": math.sqrt, "exp": math.exp, "ln": math.log, "log2": math.log2, "log10": math.log10,
}  # fmt: skip
_CONSTANTS = {"pi": math.pi, "π": math.pi, "e": math.e}


def _literal(token: str) -> float:
    digits, e, exponent = token.partition("e")
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", digits):
        raise PlaygroundError(
            f"Is “{digits}” {digits.replace(',', '')} or {digits.replace(',', '.')}? Type the one that you mean."
        )
    for group, point in (",.", ".,"):
        is_grouped = re.fullmatch(rf"[1-9][0-9]{{0,2}}([{group}][0-9]{{3}})+([{point}][0-9]*)?", digits)
        if is_grouped and len(re.findall("[.,]", digits)) > 1:
            digits = digits.replace(group, "")
    if not re.fullmatch(r"[0-9]*[.,]?[0-9]*", digits):
        raise ValueError(token)
    return float(digits.replace(",", ".") + e + exponent)


class _Sum:
    """Each method reads one level of precedence from the tokens that are left."""

    def __init__(self, text: str) -> None:
        text = _POWER.sub(r"^\g<0>", text.lower()).translate(_SIGNS).replace("**", "^")
        self.left = _TOKEN.findall(_SPACED.sub("", text.strip().removeprefix("=")))

    def _takes(self, *wanted: str) -> str:
        return self.left.pop(0) if self.left and self.left[0] in wanted else ""

    def total(self) -> float:
        value = self._product()
        while sign := self._takes("+", "-"):
            value += self._product() * (1 if sign == "+" else -1)
        return value

    def _product(self) -> float:
        value = self._power()
        while sign := self._takes("*", "x", "/"):
            value = value / self._power() if sign == "/" else value * self._power()
        return value

    def _power(self) -> float:
        if sign := self._takes("+", "-"):
            return self._power() * (1 if sign == "+" else -1)
        value = self._atom() / (100 if self._takes("%") else 1)
        return math.pow(value, self._power()) if self._takes("^") else value

    def _atom(self) -> float:
        token = self.left.pop(0)
        if token in _FUNCTIONS:
            return _FUNCTIONS[token](self._atom())
        if token != "(":
            return _CONSTANTS.get(token) or _literal(token)
        value = self.total()
        if not self._takes(")"):
            raise ValueError(token)
        return value


def typed_number(text: str) -> float:
    """Such as 0.5, 0,5, −2, 1e-3, 25% or 0.98*0.8 + 1/3. It refuses 2,718, which could be either of two numbers."""
    try:
        value = (reader := _Sum(text)).total() if len(text) <= LONGEST else math.nan
        if math.isfinite(value) and not reader.left:
            return value
    except (ValueError, ArithmeticError, IndexError, RecursionError):
        pass
    raise PlaygroundError(f"“{text[:40]}” is not a number. Type one such as 0.25, 25%, 1/4 or 0.5*0.5.")


def as_typed(value: float) -> str:
    """With every digit that matters, so that it reads back as the same number."""
    return f"{value:.15g}"
