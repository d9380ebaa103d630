"""Turns what users pass into the few forms that the compiled module takes.

NumPy is imported only where an array is met, so that the `ubdi` command starts without it.
"""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from ._results import Translation

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


class KeyedVectors(Protocol):
    """What ubdi reads of gensim's class of that name."""

    @property
    def index_to_key(self) -> Sequence[Any]: ...
    @property
    def vectors(self) -> ArrayLike: ...


Path: TypeAlias = "str | os.PathLike[str]"
Vectors: TypeAlias = "Path | KeyedVectors | tuple[Iterable[str], ArrayLike] | ArrayLike"
Word: TypeAlias = "str | int | Translation"
Pairs: TypeAlias = "Path | Iterable[tuple[Word, Word]] | Mapping[Any, Word | Iterable[Word]]"


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def floats(values: ArrayLike, name: str) -> NDArray[np.float32]:
    """Numbers of any type, byte order and strides, as row-major float32."""
    import numpy as np

    array = np.asarray(values)
    # Extension types such as bfloat16 are of no kind that NumPy knows, but convert safely.
    if array.dtype.kind not in "fiu" and not np.can_cast(array.dtype, np.float32):
        raise TypeError(f"{name} must hold real numbers, not {type(values).__name__} of {array.dtype}")
    # A value beyond the range of float32 becomes infinite, and is refused with its row.
    with np.errstate(over="ignore"):
        return np.require(array, np.float32, ["C_CONTIGUOUS", "ALIGNED", "ENSUREARRAY"])


def rows(values: ArrayLike, name: str) -> NDArray[np.float32]:
    array = floats(values, name)
    if array.ndim != 2:
        raise ValueError(f"{name} must have one row for each vector, but its shape is {array.shape}")
    return array


def word(value: object) -> str:
    """Rows without words are known by their numbers."""
    if isinstance(value, str):
        # Raises an error that names a lone surrogate, which the compiled module could only refuse.
        value.encode()
        return value
    if isinstance(value, Translation):
        return value.word
    try:
        return str(operator.index(value))  # type: ignore[arg-type]
    except TypeError:
        raise TypeError(f"a word must be a string or a row number, not {value!r}") from None


def vectors(given: Any, name: str) -> str | tuple[list[str] | None, NDArray[np.float32]]:
    if is_path(given):
        return str(os.fspath(given))
    given = getattr(given, "wv", given)
    if hasattr(given, "index_to_key"):
        given = (given.index_to_key, given.vectors)
    if not (isinstance(given, tuple) and len(given) == 2):
        return None, rows(given, name)
    words, values = given
    if isinstance(words, str | set | frozenset):
        raise TypeError(f"the words of {name} must be a list, in the order of the rows")
    return [word(each) for each in words], rows(values, name)


def pairs(given: Any) -> str | list[tuple[str, str]]:
    if is_path(given):
        return str(os.fspath(given))
    if isinstance(given, Mapping):
        return [(word(source), word(target)) for source, targets in given.items() for target in _each(targets)]
    listed = [tuple(_each(pair)) for pair in given]
    for pair in listed:
        if len(pair) != 2:
            raise ValueError(f"each pair must be a source word and a target word, not {pair!r}")
    return [(word(source), word(target)) for source, target in listed]


def _each(words: Any) -> Iterable[Any]:
    return words if isinstance(words, Iterable) and not isinstance(words, str | Translation) else [words]


def count(name: str, value: int | None) -> None:
    if value is not None and operator.index(value) < 1:
        raise ValueError(f"{name} must be at least 1, not {value}")


def chance(name: str, value: float) -> None:
    if not 0 <= value <= 1:
        raise ValueError(f"{name} must be from 0 to 1, not {value}")
