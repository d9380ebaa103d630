"""Times reading and writing each format, apart, beside gensim, and prints a JSON object for each.

Both sides are timed around the call. ubdi syncs what it writes to disk, so gensim's files are synced too.
gensim has no .npy or safetensors with words, so those are held against its own `save` and `load`.
"""

import argparse
import json
import os
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from formats import gensim_load, seconds
from gensim.models import KeyedVectors, fasttext  # type: ignore
from processes import run

RUNS = 5
# Slow work is not repeated.
ENOUGH_SECONDS = 2
FASTTEXT_BUCKETS = 100_000

# Each format's name, our file and gensim's, and whether it is text.
FORMATS = [
    ("text", "ours.vec", "theirs.vec", True),
    ("gzipped text", "ours.vec.gz", "theirs.vec.gz", True),
    ("word2vec binary", "ours.bin", "theirs.bin", False),
    (".npy", "ours.npy", "theirs.kv", False),
    ("safetensors", "ours.safetensors", "theirs.kv", False),
]


def fastest(once: Callable[[], float]) -> float:
    times: list[float] = []
    while len(times) < RUNS and sum(times) < ENOUGH_SECONDS:
        times.append(once())
    return min(times)


def compare(work: str, text: bool, ours: list[Path], theirs: Callable[[], object]) -> dict[str, object]:
    our_time = fastest(lambda: float(run(*ours).output))
    return {"work": work, "text": text, "ours": our_time, "theirs": fastest(partial(seconds, theirs))}


def gensim_save(vectors: KeyedVectors, path: Path) -> None:
    if path.suffix == ".kv":
        vectors.save(str(path), separately=["vectors"])
    else:
        vectors.save_word2vec_format(str(path), binary=path.suffix == ".bin")
    for written in [path, *path.parent.glob(f"{path.name}.*.npy")]:
        with written.open("rb") as file:
            os.fsync(file)


def save_fasttext(vectors: KeyedVectors, path: Path) -> None:
    """An untrained model of the same words and width."""
    model = fasttext.FastText(vector_size=vectors.vector_size, min_count=1, bucket=FASTTEXT_BUCKETS)
    model.build_vocab([vectors.index_to_key])
    fasttext.save_facebook_model(model, str(path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("load", type=Path, help="the built example")
    parser.add_argument("save", type=Path, help="the built example")
    parser.add_argument("text", type=Path, help="text vectors with a header and no spaces in their words")
    options = parser.parse_args()
    vectors = gensim_load(options.text)
    with tempfile.TemporaryDirectory() as folder:
        for name, our_file, their_file, text in FORMATS:
            ours, theirs = Path(folder, our_file), Path(folder, their_file)
            native = theirs.suffix == ".kv"
            peer = "gensim, in its own format" if native else "gensim"
            save = partial(gensim_save, vectors, theirs)
            writing = compare(f"Write {name}", text, [options.save, options.text, ours], save)
            sizes = f"{ours.stat().st_size / 1e6:.1f} MB against {theirs.stat().st_size / 1e6:.1f}" if text else ""
            print(json.dumps({**writing, "peer": peer, "note": sizes}))
            load = partial(KeyedVectors.load, str(theirs)) if native else partial(gensim_load, ours)
            print(json.dumps({**compare(f"Read {name}", text, [options.load, ours], load), "peer": peer, "note": ""}))
        model = Path(folder, "fasttext.bin")
        save_fasttext(vectors, model)
        load = partial(fasttext.load_facebook_vectors, str(model))
        reading = compare("Read fastText .bin", False, [options.load, model], load)
        print(json.dumps({**reading, "peer": "gensim", "note": f"{FASTTEXT_BUCKETS:,} buckets"}))


if __name__ == "__main__":
    main()
