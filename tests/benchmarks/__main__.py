"""Measures speed and memory, and prints Markdown tables: python -m tests.benchmarks [PART ...] [-a ALGORITHM ...]"""

import argparse
import importlib
import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

PARTS = ("fitting", "growth", "dragging", "starting", "live")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parser.add_argument("-a", "--algorithms", nargs="+", default=[], metavar="ID")
options = parser.parse_args()
for part in options.parts or PARTS:
    importlib.import_module(f"tests.benchmarks.{part}").main(options.algorithms)
