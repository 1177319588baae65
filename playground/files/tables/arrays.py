"""NumPy's and MATLAB's arrays. Nothing in them is ever unpickled."""

import io
import subprocess
import sys
import tokenize
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from playground.core import Array
from playground.core.errors import FileProblem
from playground.files.disk import BROKEN_ARCHIVE
from playground.files.tables import matlab_child
from playground.files.tables.columns import holds_classes
from playground.files.tables.table import MAX_CELLS, Table, table_of

_LABELS = ("y", "label", "labels", "class", "classes", "target", "targets", "t", "y_train", "train_y")
_DAMAGE = (TypeError, LookupError, MemoryError, SyntaxError, tokenize.TokenError, *BROKEN_ARCHIVE)


def require_small(source: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise _too_large(source)


def _too_large(source: str) -> FileProblem:
    return FileProblem(f"“{source}” has more than {MAX_CELLS:,} cells. Save only the columns that you need.")


def parse_numpy(source: str, content: bytes) -> Table:
    try:
        if content.startswith(b"PK"):
            require_small(source, sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(content)).infolist()) // 8)
        loaded = np.load(io.BytesIO(content), allow_pickle=False)
        return _of_arrays(source, {"": loaded} if isinstance(loaded, np.ndarray) else dict(loaded))
    except _DAMAGE as error:
        if "pickle" in str(error):
            raise FileProblem(
                f"“{source}” holds Python objects, and opening those could run code. Save plain arrays instead."
            ) from error
        raise FileProblem(f"“{source}” is damaged ({error}). Save it again.") from error


def is_matlab(source: str, content: bytes) -> bool:
    """Version 4 has no signature, and text may be named .mat too."""
    is_named = source.lower().endswith(".mat")
    is_modern = content[126:128] in (b"IM", b"MI") and (content.startswith(b"MATLAB") or is_named)
    return is_modern or (is_named and content[:4].count(0) >= 2 and content[4:20].count(0) >= 10)


def parse_matlab(source: str, content: bytes) -> Table:
    command = [sys.executable, "-P", matlab_child.__file__, str(MAX_CELLS)]
    done = subprocess.run(command, input=content, capture_output=True)
    if done.returncode == matlab_child.TOO_LARGE:
        raise _too_large(source)
    if done.returncode == matlab_child.TOO_NEW:
        raise FileProblem(
            f"“{source}” is in MATLAB's format 7.3. Convert it in Python, after `pip install mat73`, with "
            "numpy.savez('data.npz', **mat73.loadmat(FILE)), or save it from Octave with save -v7."
        )
    if done.returncode:
        *_, cause = ["its reader crashed", *done.stderr.decode(errors="replace").splitlines()]
        raise FileProblem(f"“{source}” is damaged ({cause[:200]}). Save it again.")
    names, *arrays = np.load(io.BytesIO(done.stdout), allow_pickle=False).values()
    return _of_arrays(source, dict(zip(names.tolist(), arrays, strict=True)))


def _is_label(name: str) -> bool:
    return (bare := name.lower().rpartition(".")[2]) in _LABELS or bare.endswith(("targets", "labels"))


def _columns(name: str, array: Array, length: int) -> dict[str, Array]:
    if array.dtype.names:
        return {part: array[part] for part in array.dtype.names if array[part].ndim == 1}
    columns = array.reshape(length, -1).T if array.shape[0] == length else array.reshape(-1, length)
    if len(columns) > 1 and _is_label(name) and np.isin(columns, (0, 1)).all() and (columns.sum(axis=0) == 1).all():
        return {name: columns.argmax(axis=0) + 1}
    return (
        {name or "1": columns[0]}
        if len(columns) == 1
        else {f"{name}{place}": each for place, each in enumerate(columns, start=1)}
    )


def _length(array: Array) -> int:
    """A point is a row, unless the array has a few rows and many more columns."""
    rows, columns = (*array.shape, 1)[:2]
    return columns if rows <= 3 < columns or (rows <= 20 and columns >= 10 * rows) else rows


def _of_arrays(source: str, variables: Mapping[str, Any]) -> Table:
    """The arrays that are as long as the largest one are its neighbours in the table."""
    given = {name: array for name, array in variables.items() if isinstance(array, np.ndarray) and array.size}
    arrays = {
        name: array
        for name, array in given.items()
        if array.ndim in (1, 2) and array.dtype.kind in "biufUSMV" and not array.dtype.hasobject
    }
    if not arrays:
        raise FileProblem(f"“{source}” holds no list or matrix of real numbers. Save the points as an n×2 array.")
    main = max(arrays, key=lambda name: (name.lower().rpartition(".")[2] == "x", arrays[name].size))
    length, columns = _length(arrays[main]), dict[str, Array]()
    used = [name for name in sorted(arrays, key=lambda name: name != main) if length in arrays[name].shape]
    used = [name for name in used if name == main or _is_beside(name, main, arrays[name], length)]
    for name in used:
        columns |= _columns(name, arrays[name], length)
    require_small(source, length * len(columns))
    texts = [np.char.decode(each, "utf-8", "replace") if each.dtype.kind == "S" else each for each in columns.values()]
    table = table_of(source, list(columns), length, lambda row: [str(each[row]) for each in texts])
    labels = [name for name in table.names[2:] if _is_label(name) and holds_classes(table, name)]
    targets = [name for name in table.names[2:] if _is_label(name) and name not in labels and name in table.numeric]
    table = replace(table, marked_target=next(iter(targets), None))
    others = ", ".join(f"“{name}”" for name in given if name not in used)
    return replace(
        table, marked_class=next(iter(labels), None), notes=(f"Left out the arrays {others}.",) * bool(others)
    )


def _is_beside(name: str, main: str, array: Array, length: int) -> bool:
    """Xval and ytest are other points, even where there are as many of them."""
    held_out = (
        any(word in name.lower() and word not in main.lower() for word in ("val", "test"))
        and "value" not in name.lower()
    )
    is_a_stranger = name.rpartition(".")[0] not in ("", main.rpartition(".")[0])
    return not (held_out or is_a_stranger) and (array.shape[0] == length or array.ndim == 2)
