"""A program that turns a .mat on its input into an .npz on its output.

SciPy's reader can crash on a damaged file, so it runs in a process of its own, which imports nothing of the playground.
"""

import io
import math
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

TOO_LARGE, TOO_NEW = 11, 12
"""Exit codes."""


def _arrays(name: str, value: Any, most_cells: int) -> Iterator[tuple[str, Any]]:
    """A struct gives its fields. Objects, such as a `string`, leave a shape that no table can use."""
    if hasattr(value, "toarray"):
        if math.prod(value.shape) > most_cells:
            sys.exit(TOO_LARGE)
        yield name, value.toarray().squeeze()
    elif not isinstance(value, np.ndarray) or not value.size:
        return
    elif type(value) is np.ndarray and value.dtype.names:
        for field in value.dtype.names:
            yield from _arrays(f"{name}.{field}", value[field].item() if value.size == 1 else value[field], most_cells)
    elif not value.dtype.hasobject:
        yield name, value
    elif all(isinstance(each, str) for each in value.flat) or all(isinstance(each, int | float) for each in value.flat):
        yield name, np.array(value.tolist())
    else:
        yield name, np.zeros((1, 1, 1))


def main(most_cells: int) -> int:
    from scipy.io import loadmat, whosmat

    content, packed = sys.stdin.buffer.read(), io.BytesIO()
    try:
        if sum(math.prod(shape) for _, shape, _ in whosmat(io.BytesIO(content))) > most_cells:
            return TOO_LARGE
    except NotImplementedError:
        return TOO_NEW
    except TypeError:
        pass  # It cannot size a `string` or a `table`, though the variables beside them can be read.
    variables = loadmat(io.BytesIO(content), squeeze_me=True)
    found = [pair for name, each in variables.items() if name[:2] != "__" for pair in _arrays(name, each, most_cells)]
    # A field goes by its own name, unless another has that too.
    times = Counter(name.rpartition(".")[2] for name, _ in found)
    arrays = {name if times[name.rpartition(".")[2]] > 1 else name.rpartition(".")[2]: each for name, each in found}
    np.savez(packed, np.array(list(arrays), dtype=str), *arrays.values())
    sys.stdout.buffer.write(packed.getvalue())
    return 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1])))
