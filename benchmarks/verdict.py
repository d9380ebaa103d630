"""Checks the verdict against gold scores, over runs that span solved and failed.

usage: verdict.py UBDI VECTORS DICTIONARIES WORK

VECTORS holds fr, fi, ja, bert, bertde and gpt2 as .vec files; DICTIONARIES holds A-B.train.tsv and
A-B.test.tsv. Inputs and results are kept in WORK, so a stopped run resumes. Needs NumPy.
"""

import json
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
Pairs = list[tuple[str, str]]

SHORT = ["--set", "sdi.max-rounds=40", "--set", "sdi.refresh=20"]
LEARN = ["--preset", "vecmap", *SHORT]
# Each pipeline's name, how many seed pairs it gets, and its arguments.
PIPELINES = [
    ("unsupervised", 0, ["--preset", "unsupervised", "--effort", "quick"]),
    ("vecmap", 0, LEARN),
    ("10 seeds, sdi", 10, [*LEARN, "--set", "initializer=dictionary"]),
    ("100 seeds", 100, ["--preset", "procrustes"]),
    ("400 seeds", 400, ["--preset", "procrustes"]),
]


@dataclass(frozen=True)
class Case:
    """Two named spaces; a space and its twin with this much noise; or a space and pure noise."""

    source: str
    target: str
    words: int
    width: int
    noise: float = 0.0

    @property
    def kind(self) -> str:
        return self.target if self.target in ("twin", "noise") else "real"

    @property
    def name(self) -> str:
        return f"{self.source}-{self.target}-{self.words}x{self.width}-{self.noise}"


CASES = [
    *(Case("fr", "fi", words, 300) for words in (500, 2000, 20000)),
    *(Case("fr", "ja", words, 300) for words in (1000, 5000)),
    Case("fi", "ja", 6000, 300),
    Case("fr", "fi", 5000, 20),
    Case("fr", "fi", 10000, 50),
    Case("fr", "ja", 2000, 50),
    Case("fr", "ja", 6000, 100),
    Case("bert", "bertde", 5000, 768),
    Case("gpt2", "bert", 2000, 768),
    Case("ja", "twin", 500, 20, 0.1),
    Case("ja", "twin", 500, 300, 0.5),
    Case("fi", "twin", 2000, 20, 0.6),
    Case("fr", "twin", 20000, 20, 0.3),
    Case("ja", "twin", 6000, 50, 1.2),
    Case("fi", "twin", 4000, 300, 2.5),
    Case("bert", "twin", 1000, 768, 1.0),
    Case("fr", "noise", 500, 300),
    Case("ja", "noise", 500, 20),
    Case("fi", "noise", 5000, 50),
    Case("bert", "noise", 1000, 768),
]


@cache
def read(path: Path) -> tuple[list[str], Vectors]:
    rows = [line.rstrip().split(" ") for line in path.read_text().split("\n")[1:] if line]
    return [row[0] for row in rows], np.array([row[1:] for row in rows], np.float32)


def narrowed(path: Path, case: Case) -> tuple[list[str], Vectors]:
    words, vectors = read(path)
    vectors = vectors[: case.words]
    if case.width < vectors.shape[1]:
        vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        vectors = vectors - vectors.mean(0)
        vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -case.width :]
    return words[: case.words], vectors


def write(path: Path, words: list[str], vectors: Vectors) -> None:
    row = " %.5g" * vectors.shape[1] + "\n"
    lines = (word + row % tuple(values) for word, values in zip(words, vectors.tolist(), strict=True))
    path.write_text(f"{len(words)} {vectors.shape[1]}\n" + "".join(lines))


def prepare(case: Case, vectors: Path, dictionaries: Path, folder: Path) -> None:
    random = np.random.default_rng(0)
    source_words, x = narrowed(vectors / f"{case.source}.vec", case)
    if case.kind == "real":
        target_words, y = narrowed(vectors / f"{case.target}.vec", case)
        sources, targets = set(source_words), set(target_words)
        halves: list[Pairs] = []
        for half in ("train", "test"):
            lines = (dictionaries / f"{case.source}-{case.target}.{half}.tsv").read_text().splitlines()
            halves.append([(a, b) for a, b in map(str.split, lines) if a in sources and b in targets])
        train, test = halves
    else:
        order = np.lexsort((random.random(len(x)), np.arange(len(x)) // 500))
        gaussian = random.standard_normal(x.shape, np.float32)
        centred = x - x.mean(0)
        if case.kind == "twin":
            y = x[order] + case.noise * centred.std() * gaussian
        else:
            _, lengths, axes = np.linalg.svd(centred, full_matrices=False)
            y = gaussian[:, : len(lengths)] * lengths @ axes / len(x) ** 0.5
        y = (y @ np.linalg.qr(random.standard_normal((case.width, case.width)))[0]).astype(np.float32)
        target_words = [f"row{row}" for row in range(len(y))]
        pairs = [(source_words[row], word) for row, word in zip(order, target_words, strict=True)]
        train, test = pairs[::2], pairs[1::2]
    write(folder / "source.vec", source_words, x)
    write(folder / "target.vec", target_words, y)
    train = [train[place] for place in random.permutation(len(train))]
    for name, listed in [*((str(count), train[:count]) for _, count, _ in PIPELINES if count), ("gold", test)]:
        (folder / f"{name}.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in listed))


def main() -> None:
    ubdi, vectors, dictionaries, work = (Path(argument).resolve() for argument in sys.argv[1:5])
    counts: Counter[tuple[str, str]] = Counter()
    for case in CASES:
        folder = work / case.name
        if not (folder / "gold.tsv").exists():
            folder.mkdir(parents=True, exist_ok=True)
            prepare(case, vectors, dictionaries, folder)
        for name, seeds, arguments in PIPELINES:
            saved = folder / f"{name}.json"
            if not saved.exists():
                command = [str(ubdi), "align", "source.vec", "target.vec", "--gold", "gold.tsv", "-o", name]
                command += ["--force", "--json", *arguments, *(["--dictionary", f"{seeds}.tsv"] if seeds else [])]
                done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
                if done.returncode not in (0, 3):
                    sys.exit(f"{case.name}, {name}: {done.stderr}")
                saved.write_text(done.stdout)
            result = json.loads(saved.read_text())
            score = 100 * result["evaluation"]["p_at_1"]
            counts["below 5%" if score < 5 else "5% to 20%" if score <= 20 else "above 20%", result["verdict"]] += 1
            print(f"{case.name:32}{name:15}{score:6.1f} {result['verdict']}", file=sys.stderr)
    print("| P@1 | aligned | unsure | failed |\n|---|---|---|---|")
    for band in ("below 5%", "5% to 20%", "above 20%"):
        print(f"| {band} | {' | '.join(str(counts[band, verdict]) for verdict in ('aligned', 'unsure', 'failed'))} |")


if __name__ == "__main__":
    main()
