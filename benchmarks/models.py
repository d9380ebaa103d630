"""Measures what `apply` and `translate` give from a saved model.

    python benchmarks/models.py UBDI scores MODEL SOURCE TARGET GOLD [--vecmap CHECKOUT]
    python benchmarks/models.py UBDI large [--words 200000] [--mapped 2000000]
    python benchmarks/models.py UBDI speed MODEL SOURCE

`scores` compares apply's default output with orthogonal Procrustes on the same mutual pairs, both against the untouched
target, and has VecMap score the shared files. `large` (Linux) and `speed` need gensim, and time whole processes.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]
Command = list[str | Path]

FITTED_WORDS = 20_000
GENSIM_LOOKUP = """
import sys
from gensim.models import KeyedVectors
source, target = (KeyedVectors.load(path, mmap="r") for path in sys.argv[1:3])
print(target.similar_by_vector(source[sys.argv[3]], topn=5))
"""
GENSIM_MAP = """
import sys
import numpy as np
from gensim.models import KeyedVectors
vectors = KeyedVectors.load_word2vec_format(sys.argv[1])
vectors.vectors = vectors.vectors @ np.eye(vectors.vector_size, dtype="f")
vectors.save_word2vec_format(sys.argv[2])
"""


def run(command: Command) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def best_time(command: Command, runs: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        run(command)
        return time.perf_counter() - start

    return min(once() for _ in range(runs))


def save(path: Path, words: list[str], vectors: Array) -> Path:
    np.save(path, vectors.astype("f"))
    Path(f"{path}.words.txt").write_text("".join(f"{word}\n" for word in words))
    return path


def load(ubdi: Path, source: Path, path: Path) -> tuple[list[str], Array]:
    run([ubdi, "convert", source, path])
    return Path(f"{path}.words.txt").read_text().split("\n")[:-1], np.load(path)


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-20))


def scores(options: argparse.Namespace, folder: Path) -> None:
    ubdi, model, gold = options.ubdi, options.model, options.gold
    words, x = load(ubdi, options.source, folder / "x.npy")
    target_words, y = load(ubdi, options.target, folder / "y.npy")
    rows, target_rows = ({word: row for row, word in enumerate(side)} for side in (words, target_words))
    entries = json.loads(run([ubdi, "dictionary", "--json", model]))[:FITTED_WORDS]
    mutual = [entry for entry in entries if entry["translation"]["mutual"]]
    left = [rows[entry["word"]] for entry in mutual]
    right = [target_rows[entry["translation"]["word"]] for entry in mutual]

    def rotated(x: Array, y: Array) -> Array:
        u, _, vt = np.linalg.svd(x[left].T @ y[right], full_matrices=False)
        return np.asarray(x @ (u @ vt))

    def precision(*subject: Path) -> str:
        command: Command = [ubdi, "evaluate", "--json", *subject, gold, "--retrieval"]
        return ", ".join(f"{how} {100 * json.loads(run([*command, how]))['p_at_1']:.2f}" for how in ("nn", "csls"))

    x, y = unit(x), unit(y)
    centred, spread = y - y.mean(0), np.linalg.norm(y - y.mean(0), axis=1).mean()
    run([ubdi, "apply", model, folder / "x.npy", "-o", folder / "ours.npy"])
    save(folder / "procrustes.npy", words, rotated(x, y))
    save(folder / "centred.npy", words, rotated(unit(x - x.mean(0)), unit(centred)) * spread + y.mean(0))
    print(f"the model itself: {precision(model)}")
    for name in ("ours", "procrustes", "centred"):
        print(f"{name}: {precision(folder / f'{name}.npy', folder / 'y.npy')}")
    if options.vecmap:
        shared = [folder / "source.vec", folder / "target.vec"]
        for path, vectors in zip(shared, ("x.npy", "y.npy"), strict=True):
            run([ubdi, "apply", model, folder / vectors, "--side", path.stem, "--into", "shared", "-o", path])
        script = options.vecmap / "eval_translation.py"
        print("VecMap on the shared files:", run([sys.executable, script, *shared, "-d", gold, "--retrieval", "csls"]))


def peak_memory(command: Command) -> float:
    """In MB. The peak in `getrusage` would include this process's own, which the child inherits."""
    child, peak = subprocess.Popen(command), 0
    while child.poll() is None:
        status = Path(f"/proc/{child.pid}/status").read_text().splitlines()
        peak = max([peak] + [int(line.split()[1]) for line in status if line.startswith("VmHWM")])
        time.sleep(0.005)
    assert child.returncode == 0
    return peak * 1024 / 1e6


def large(options: argparse.Namespace, folder: Path) -> None:
    """The shared space is narrow to make training cheap. Neither command's work depends on its width."""
    from gensim.models import KeyedVectors  # type: ignore

    ubdi, model, random = options.ubdi, folder / "model", np.random.default_rng(0)
    words = [f"word_{row * 7919 % options.mapped}" for row in range(options.mapped)]
    known = words[: options.words]
    x = random.standard_normal((len(known), 300), dtype=np.float32)
    y = x @ np.linalg.qr(random.standard_normal((300, 300)))[0].astype("f")
    files = [save(folder / "x.npy", known, x), save(folder / "y.npy", known, y)]
    method = ["--preset", "same-language", "--set", "refiners=[{reweight: {width: 32}}]"]
    run([ubdi, "align", *files, "-o", model, "--max-vocab", str(len(known)), *method])
    for name, vectors in (("x.kv", x), ("y.kv", y)):
        keyed = KeyedVectors(300)
        keyed.add_vectors(known, vectors)
        keyed.save(str(folder / name))
    ours = best_time([ubdi, "translate", model, known[-1]], 7)
    theirs = best_time([sys.executable, "-c", GENSIM_LOOKUP, folder / "x.kv", folder / "y.kv", known[-1]], 3)
    print(f"one word among {len(known)}: ubdi {ours:.3f} s, gensim {theirs:.3f} s")

    big = np.lib.format.open_memmap(folder / "big.npy", "w+", np.float32, (len(words), 300))
    for start in range(0, len(words), len(x)):
        big[start : start + len(x)] = x[: len(words) - start]
    big.flush()
    (folder / "big.npy.words.txt").write_text("".join(f"{word}\n" for word in words))
    for source, output in (("big.npy", "big.bin"), ("big.bin", "out.npy")):
        check = ["--side", "target", "--no-check"] if source == "big.bin" else []
        peak = peak_memory([ubdi, "apply", "--quiet", model, folder / source, "-o", folder / output, *check])
        print(f"{len(words)} words, {source} to {output}: at most {peak:.0f} MB")
        (folder / source).unlink()


def speed(options: argparse.Namespace, folder: Path) -> None:
    ours = best_time([options.ubdi, "apply", options.model, options.source, "-o", folder / "a.vec", "--force"], 3)
    theirs = best_time([sys.executable, "-c", GENSIM_MAP, options.source, folder / "b.vec"], 1)
    print(f"text to text: ubdi {ours:.2f} s, gensim and NumPy {theirs:.2f} s, {theirs / ours:.0f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ubdi", type=os.path.abspath)
    commands = parser.add_subparsers(required=True)

    def command(work: Callable[[argparse.Namespace, Path], None], *paths: str) -> argparse.ArgumentParser:
        own = commands.add_parser(work.__name__)
        own.set_defaults(work=work)
        for path in paths:
            own.add_argument(path, type=Path)
        return own

    command(scores, "model", "source", "target", "gold", "--vecmap")
    command(speed, "model", "source")
    sizes = command(large)
    sizes.add_argument("--words", type=int, default=200_000, help="in each space of the model")
    sizes.add_argument("--mapped", type=int, default=2_000_000, help="in the file to map")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        options.work(options, Path(folder))


if __name__ == "__main__":
    main()
