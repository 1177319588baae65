"""A program that turns a .mat on its input into an .npz on its output.

SciPy's reader can crash on a damaged file, so it runs in a process of its own, which imports nothing of the playground.
"""

import io
import math
import sys
from typing import Any

import numpy as np

TOO_LARGE, TOO_NEW = 11, 12
"""Exit codes."""


def _plain(array: Any) -> Any:
    """MATLAB keeps a list of words as cells. Other objects leave a shape that no table can use."""
    if not array.dtype.hasobject:
        return array
    return array.astype(str) if all(isinstance(each, str) for each in array.flat) else np.zeros((1, 1, 1))


def main(most_cells: int) -> int:
    from scipy.io import loadmat, whosmat

    content, packed = sys.stdin.buffer.read(), io.BytesIO()
    try:
        if sum(math.prod(shape) for _, shape, _ in whosmat(io.BytesIO(content))) > most_cells:
            return TOO_LARGE
    except NotImplementedError:
        return TOO_NEW
    variables = loadmat(io.BytesIO(content), squeeze_me=True)
    arrays = {name: _plain(each) for name, each in variables.items() if isinstance(each, np.ndarray) and each.size}
    np.savez(packed, np.array(list(arrays), dtype=str), *arrays.values())
    sys.stdout.buffer.write(packed.getvalue())
    return 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1])))
