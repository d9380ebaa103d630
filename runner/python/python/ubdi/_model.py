from __future__ import annotations

import json
import math
import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, overload

from . import _inputs, _ubdi
from ._inputs import Pairs, Path
from ._results import Scores, Translation

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

Device: TypeAlias = Literal["auto", "cpu", "gpu", "ndarray"]


class Model:
    """Two spaces, the map between them and the dictionary. It comes from `align` or `load`, and never changes."""

    def __init__(self, native: _ubdi.Model, inputs: Sequence[str] = ()) -> None:
        self._native = native
        self._inputs = list(inputs)

    def __repr__(self) -> str:
        return f"<ubdi.Model, verdict {self.verdict!r}>"

    @cached_property
    def verdict(self) -> Literal["aligned", "unsure", "failed"]:
        """Whether to believe the model. No gold data has a part in it."""
        verdict: Literal["aligned", "unsure", "failed"] = self.report["verdict"]
        return verdict

    @property
    def report(self) -> dict[str, Any]:
        """What the run did: its `verdict`, `reason`, `evidence`, what it `used`, and its `stages`."""
        report: dict[str, Any] = json.loads(self._native.report())
        return report

    @property
    def pipeline(self) -> str:
        """The YAML that repeats the run, as `config=`."""
        return self._native.pipeline()

    @property
    def source_words(self) -> list[str]:
        """The source's words, in the order of their rows."""
        return self._native.words()

    @property
    def target_words(self) -> list[str]:
        """The target's words, in the order of their rows."""
        return self._backward.words()

    @cached_property
    def _backward(self) -> _ubdi.Model:
        return self._native.reversed()

    def _facing(self, reverse: bool) -> _ubdi.Model:
        return self._backward if reverse else self._native

    # A string is also an iterable of strings, and the first form wins.
    @overload
    def translate(self, words: str | int, k: int = 5, *, reverse: bool = False) -> list[Translation]: ...  # type: ignore[overload-overlap]
    @overload
    def translate(
        self, words: Iterable[str | int], k: int = 5, *, reverse: bool = False
    ) -> list[list[Translation]]: ...
    def translate(self, words: Any, k: int = 5, *, reverse: bool = False) -> Any:
        """The `k` best translations of a word, best first, or such a list for each of several words.

        Many words at once are much faster than one at a time. Among several, a word that the model lacks gets an
        empty list. With `reverse`, the words are the target's.

        Raises:
            KeyError: The model has no vector for the one word. The message gives near spellings.
        """
        _inputs.count("k", k)
        is_one = isinstance(words, str | bytes) or not isinstance(words, Iterable)
        asked = [_inputs.word(word) for word in ([words] if is_one else words)]
        answers = self._facing(reverse).translate(asked, k)
        lists = [[Translation(*found) for found in translations] for translations, _ in answers]
        if is_one and not lists[0]:
            near = ", ".join(map(repr, answers[0][1]))
            side = "target" if reverse else "source"
            raise KeyError(f"the {side} has no vector for {asked[0]!r}" + (f"; did you mean {near}?" if near else ""))
        return lists[0] if is_one else lists

    def translate_vectors(self, vectors: ArrayLike, k: int = 5, *, reverse: bool = False) -> list[list[Translation]]:
        """The `k` best translations of each row, as if it were one more word of the source. A zero row has none."""
        _inputs.count("k", k)
        lists = self._facing(reverse).translate_vectors(_inputs.rows(vectors, "vectors"), k)
        return [[Translation(*found) for found in translations] for translations in lists]

    def transform(self, vectors: ArrayLike, *, reverse: bool = False, shared: bool = False) -> NDArray[np.float32]:
        """Map vectors of the source's space, seen in training or not, into the target's own coordinates.

        The map is not linear: it reads a vector's direction alone, and gives a length that is typical of the target.

        Args:
            vectors: One vector, or any array of them along its last axis. Each is mapped by itself.
            reverse: Map vectors of the target's space into the source's coordinates.
            shared: Map into the space in which translations are searched, at unit length. Both sides must then be
                mapped.
        """
        array = _inputs.floats(vectors, "vectors")
        if array.ndim == 0:
            raise ValueError("vectors must be an array, not one number")
        mapped = self._facing(reverse).transform(array.reshape(math.prod(array.shape[:-1]), array.shape[-1]), shared)
        return mapped.reshape(*array.shape[:-1], mapped.shape[1])

    def dictionary(self, *, min_confidence: float = 0.0, reverse: bool = False) -> dict[str, Translation]:
        """Each source word with its best translation, if that reaches `min_confidence`."""
        _inputs.chance("min_confidence", min_confidence)
        return {word: Translation(*found) for word, found in self._facing(reverse).dictionary(min_confidence)}

    def evaluate(
        self,
        gold: Pairs,
        *,
        retrieval: Literal["csls", "nn", "inverted-nn", "inverted-softmax"] = "csls",
        beta: float | None = None,
        reverse: bool = False,
    ) -> Scores:
        """Score the model against known translations.

        Args:
            gold: A dictionary file, pairs of words, or a dict from a word to one translation or several.
            retrieval: How a word ranks its candidates.
            beta: The inverse temperature of `"inverted-softmax"`, 30 by default.
            reverse: Whether the pairs lead from the target to the source.
        """
        if beta is not None and not 0 < beta < math.inf:
            raise ValueError(f"beta must be above 0, not {beta}")
        scores = json.loads(self._facing(reverse).evaluate(_inputs.pairs(gold), retrieval, beta))
        return Scores(**scores | {"p_at_1_interval": tuple(scores["p_at_1_interval"])})

    def save(self, path: Path, *, force: bool = False) -> None:
        """Write the folder that `ubdi align -o` does. It appears whole or not at all.

        Raises:
            FileExistsError: Something is at `path`, and `force` is not set. Even with it, a folder that holds one of
                the model's input files, or the folder that it was loaded from, is never replaced.
        """
        self._native.save(os.fspath(path), force, self._inputs)


def load(
    path: Path,
    *,
    source: str | None = None,
    target: str | None = None,
    device: Device = "auto",
    threads: int | None = None,
) -> Model:
    """Open a folder that `Model.save` or `ubdi align` wrote. Its vectors stay on disk until many are needed.

    Args:
        path: The folder.
        source: In a model of several spaces, the name of the one to translate from.
        target: The one to translate into, by default the pivot.
        device: Where to compute.
        threads: How many threads to use, by default one for each core.
    """
    _inputs.count("threads", threads)
    return Model(_ubdi.load(os.fspath(path), source, target, device, threads), [os.path.abspath(path)])
