"""Times `ubdi convert` beside gensim's, and checks that gensim loads what ubdi writes.

    cargo build --release -p ubdi
    python benchmarks/formats.py target/release fr.vec [--large 2000000]

Needs gensim and safetensors. ubdi is timed as a whole process that also syncs the file to disk, and gensim on its load
and save calls alone. `reading_writing.py` times each format's reading and writing apart.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors  # type: ignore
from safetensors.numpy import load_file


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def convert(ubdi: Path, source: Path, target: Path) -> None:
    subprocess.run([ubdi, "convert", "--quiet", source, target], check=True)


def gensim_load(path: Path) -> KeyedVectors:
    return KeyedVectors.load_word2vec_format(str(path), binary=path.suffix == ".bin")


def gensim_convert(source: Path, target: Path) -> None:
    gensim_load(source).save_word2vec_format(str(target), binary=target.suffix == ".bin")


def check(ubdi: Path, text: Path, folder: Path) -> None:
    expected = gensim_load(text)
    for name in ["a.vec", "a.bin", "a.vec.gz", "a.npy", "a.safetensors"]:
        convert(ubdi, text, folder / name)
    for loaded in [gensim_load(folder / name) for name in ["a.vec", "a.bin", "a.vec.gz"]]:
        assert loaded.index_to_key == expected.index_to_key
        assert np.array_equal(loaded.vectors, expected.vectors)
    assert np.array_equal(np.load(folder / "a.npy"), expected.vectors)
    assert np.array_equal(load_file(folder / "a.safetensors")["vectors"], expected.vectors)
    print("gensim, NumPy and safetensors read back the same words and values")


def report(job: str, ours: float, theirs: float) -> None:
    print(f"{job}: ubdi {ours:.3f} s, gensim {theirs:.3f} s, {theirs / ours:.1f} times as fast")


def compare_converting(ubdi: Path, source: Path, target: Path, runs: int) -> None:
    ours = min(seconds(lambda: convert(ubdi, source, target)) for _ in range(runs))
    theirs = min(seconds(lambda: gensim_convert(source, target)) for _ in range(runs))
    report(f"{source.suffix} to {target.suffix}", ours, theirs)


def peak_memory(ubdi: Path, text: Path, words: int, folder: Path) -> None:
    """Pipes in the rows of `text` again and again under new words, and converts the result once more."""
    with text.open("rb") as file:
        width = int(file.readline().split()[1])
        rows = [line.split(b" ", 1) for line in file]
    for source, target in [(Path("-"), folder / "large.npy"), (folder / "large.npy", folder / "large.bin")]:
        child = subprocess.Popen([ubdi, "convert", "--quiet", source, target], stdin=subprocess.PIPE)
        assert child.stdin is not None
        with child.stdin as pipe:
            if source == Path("-"):
                pipe.write(b"%d %d\n" % (words, width))
                for row in range(words):
                    word, values = rows[row % len(rows)]
                    pipe.write(b"%s_%d %s" % (word, row // len(rows), values))
        # The peak in `getrusage` would include this process's own, which the child inherits.
        peak = 0
        while child.poll() is None:
            status = Path(f"/proc/{child.pid}/status").read_text().splitlines()
            peak = max([peak] + [int(line.split()[1]) for line in status if line.startswith("VmHWM")])
            time.sleep(0.005)
        assert child.returncode == os.EX_OK
        print(f"{words} words, {source.suffix or 'text'} to {target.suffix}: at most {peak * 1024 / 1e6:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=Path, help="the folder that holds ubdi")
    parser.add_argument("text", type=Path, help="text vectors with a header and no spaces in their words")
    parser.add_argument("--runs", type=int, default=3, help="the best of this many runs counts")
    parser.add_argument("--large", type=int, metavar="WORDS", help="measure memory on this many words instead (Linux)")
    arguments = parser.parse_args()
    ubdi, text = arguments.build / "ubdi", arguments.text
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if arguments.large:
            peak_memory(ubdi, text, arguments.large, folder)
            return
        check(ubdi, text, folder)
        compare_converting(ubdi, text, folder / "b.bin", arguments.runs)
        compare_converting(ubdi, folder / "a.bin", folder / "b.vec", arguments.runs)


if __name__ == "__main__":
    main()
