"""Numbers as people type them. The window's rule and the page's are both held to these."""

import math

READINGS = {
    "0,5": 0.5, "0,125": 0.125, "−2": -2, "1/4": 0.25, "1e-3": 0.001, " 1234567 ": 1234567, "1,234,567": 1234567,
    "1.234.567": 1234567, "1 234 567": 1234567, "1,234.5": 1234.5, "1.234,5": 1234.5, "2.718": 2.718, "2,7182": 2.7182,
    ".5": 0.5, "5.": 5, "25 %": 0.25, "0.98*0.8+0.02*0.2": 0.788, "=2×(3−1)": 4, "-2^2": -4, "2**-1": 0.5, "2^3^2": 512,
    "8.92×10¹²": 8.92e12, "3 x 10⁻²": 0.03, "sqrt(2)/2": 0.5**0.5, "√4": 2, "ln(e)": 1, "log2(8)": 3, "2*PI": math.tau,
    "1-1/3": 2 / 3, "1.5E3": 1500, "0": 0, "50%*50%": 0.25,
}  # fmt: skip
IN_DOUBT = ["2,718", "-1,000", "1/1,000", "12,345%"]
NOT_NUMBERS = [
    "", "two", "1/0", "nan", "inf", "1e999", "9^9^9", "(1", "1)", "1 2", "1,2,3", "1..2", ".", "sqrt(-1)", "ln(0)",
    "0x", "__import__('os')", "1_000", "(" * 199, "1+" * 200 + "1", "(-8)^0.5", "1/(1/0)",
    "constructor", "2e",
]  # fmt: skip
VERDICTS = [
    ("85", 0.85, True, True), ("85%", 0.85, True, True), ("0.85", 0.85, True, True), ("0.85%", 0.85, True, False),
    ("60%", 60, False, True), ("60", 60, False, True), ("0.6", 60, False, False), ("85%", 0.85, False, True),
    ("85", 0.85, False, None), ("0.5", 0.005, True, True), ("90", 0.85, True, False), ("2,718", 2718, False, None),
    ("70%", 60, False, False), ("80", 0.85, True, False),
]  # fmt: skip
"""What is typed, the key, whether that is a share, and whether it is right. None asks again."""
