from __future__ import annotations

import json
import os
import warnings
from collections.abc import Mapping
from typing import Any, Literal

from . import _inputs, _ubdi
from ._inputs import Pairs, Path, Vectors
from ._model import Device, Model


class VerdictWarning(UserWarning):
    """The verdict on an alignment is `unsure` or `failed`."""


def align(
    source: Vectors,
    target: Vectors,
    *,
    preset: str | None = None,
    config: Path | Mapping[str, Any] | None = None,
    set: Mapping[str, Any] | None = None,
    dictionary: Pairs | None = None,
    paired: bool = False,
    rows: Literal["words", "sentences"] | None = None,
    seed: int | None = None,
    effort: Literal["quick", "normal", "thorough"] | None = None,
    max_vocab: int | None = None,
    device: Device = "auto",
    threads: int | None = None,
    progress: bool = True,
) -> Model:
    """Find the map between two spaces, and the dictionary.

    A run that fails still gives a model, with a `VerdictWarning`. Other threads go on meanwhile, and Ctrl-C raises
    `KeyboardInterrupt`.

    Args:
        source: The vectors to translate from, most frequent word first: a file or any source that the command
            reads, gensim's `KeyedVectors`, `(words, array)`, or a bare array.
        target: The vectors to translate into.
        preset: A built-in pipeline, `"auto"` by default. `ubdi plugins` lists them.
        config: A pipeline of your own: the path of a YAML file, YAML text, or a dict.
        set: Settings to change in the pipeline, such as `{"sdi.patience": 20}`.
        dictionary: Seed pairs to learn from: a file, pairs of words, or a dict.
        paired: Whether each row of the source describes the same thing as that row of the target.
        rows: What the rows are. By default they are words if they have names, and otherwise sentences.
        seed: The seed of every random choice, 0 by default.
        effort: How long to keep searching while the result is unsure, `"normal"` by default.
        max_vocab: How many words to take from each side, 200,000 by default.
        device: Where to compute.
        threads: How many threads to use, by default one for each core. The result does not depend on it.
        progress: Whether to show progress on standard error.

    Raises:
        ValueError: The vectors, the pairs or the pipeline cannot be used as they are.
        OSError: A file cannot be read.
    """
    if preset is not None and config is not None:
        raise ValueError("give preset= or config=, not both")
    if paired and dictionary is not None:
        raise ValueError("give dictionary= or paired=True, not both")
    if seed is not None and not 0 <= seed < 2**64:
        raise ValueError(f"seed must be from 0 to 2**64 - 1, not {seed}")
    _inputs.count("max_vocab", max_vocab)
    _inputs.count("threads", threads)
    config_file, config_text = _file_or_text(config)
    options = {
        "preset": preset,
        "config_file": config_file,
        "config_text": config_text,
        "set": [f"{path}={_as_yaml(value)}" for path, value in (set or {}).items()],
        "seed": seed,
        "effort": effort,
        "max_vocab": max_vocab,
        "dictionary": None if dictionary is None else _inputs.pairs(dictionary),
        "paired": bool(paired),
        "rows": rows,
    }
    spaces = _inputs.vectors(source, "source"), _inputs.vectors(target, "target")
    native, grounds, advice = _ubdi.align(*spaces, options, device, threads, bool(progress))
    files = [os.path.abspath(file) for file in (*spaces, options["dictionary"], config_file) if isinstance(file, str)]
    model = Model(native, files)
    if model.verdict != "aligned":
        lines = [f"The verdict is `{model.verdict}`.", *grounds, *(f"Try: {step}" for step in advice)]
        warnings.warn("\n".join(lines), VerdictWarning, stacklevel=2)
    return model


def _file_or_text(config: Path | Mapping[str, Any] | None) -> tuple[str | None, str | None]:
    if config is None:
        return None, None
    if isinstance(config, Mapping):
        return None, _as_yaml(config)
    # Every pipeline has a key, and so a colon and a blank.
    if isinstance(config, str) and any(mark in config for mark in (": ", ":\n", '":')) and not os.path.exists(config):
        return None, config
    return os.fspath(config), None


def _as_yaml(value: object) -> str:
    def plain(other: Any) -> Any:
        if isinstance(other, Mapping):
            return dict(other)
        if hasattr(other, "tolist"):
            return other.tolist()
        raise TypeError(f"a pipeline cannot hold {other!r}")

    return json.dumps(value, ensure_ascii=False, allow_nan=False, default=plain)
