"""These tests run against the installed package, with its `ubdi` command on the path."""

from types import SimpleNamespace

import numpy as np
import pytest
import ubdi

WORDS, WIDTH = 1000, 32


def write_vectors(path, words, vectors):
    lines = (f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, vectors, strict=True))
    path.write_text(f"{len(words)} {vectors.shape[1]}\n{''.join(lines)}", encoding="utf-8")


@pytest.fixture(scope="session")
def pair(tmp_path_factory):
    """A skewed cloud and its rotated, noisy copy, whose rows are shuffled in blocks; in memory and as files."""
    random = np.random.default_rng(0)
    x = (random.exponential(size=(WORDS, WIDTH)) - 1) * np.linspace(2, 0.5, WIDTH)
    rotation, _ = np.linalg.qr(random.normal(size=(WIDTH, WIDTH)))
    order = np.concatenate([start + random.permutation(50) for start in range(0, WORDS, 50)])
    y = (x @ rotation + 0.02 * random.normal(size=x.shape))[order]
    french = ["maison", *(f"f{row}é" for row in range(1, WORDS))]
    japanese = ["家" if row == 0 else chr(0x4E00 + row) for row in order]
    gold = [(french[row], word) for row, word in zip(order, japanese, strict=True)]
    folder = tmp_path_factory.mktemp("pair")
    source, target = (french, x.astype(np.float32)), (japanese, y.astype(np.float32))
    write_vectors(folder / "fr.vec", *source)
    write_vectors(folder / "ja.vec", *target)
    (folder / "gold.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in gold), encoding="utf-8")
    files = (folder / "fr.vec", folder / "ja.vec")
    return SimpleNamespace(
        source=source, target=target, gold=gold, order=order, rotation=rotation, folder=folder, files=files
    )


@pytest.fixture(scope="session")
def model(pair):
    return ubdi.align(*pair.files, progress=False)


@pytest.fixture(scope="session")
def seeded(pair):
    """Options under which a run takes no time."""
    return {"preset": "procrustes", "dictionary": pair.gold[:200], "progress": False}
