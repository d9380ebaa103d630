"""Makes benchmark inputs out of real vectors, from .npy to .npy.

pad: the first ROWS rows, continued if they are too few by Gaussian rows of the same mean and covariance.
pad-unit: the same, centred and at unit length.
noise: such Gaussian rows alone, rotated, and as many as the real ones.
join: several spaces side by side, to get a wider one.
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]


def unit(rows: Array) -> Array:
    scaled: Array = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
    return scaled


def gaussian_like(real: Array, count: int, random: np.random.Generator) -> Array:
    variances, axes = np.linalg.eigh(np.cov(real, rowvar=False))
    colouring = (axes * np.sqrt(variances.clip(0))).T.astype(np.float32)
    rows: Array = random.standard_normal((count, real.shape[1]), dtype=np.float32) @ colouring + real.mean(axis=0)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=["pad", "pad-unit", "noise", "join"])
    parser.add_argument("output", type=Path)
    parser.add_argument("real", type=Path, nargs="+")
    parser.add_argument("--rows", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    random = np.random.default_rng(options.seed)
    spaces = [np.load(path)[: options.rows] for path in options.real]
    real = spaces[0]
    if options.kind == "join":
        made = np.hstack([unit(space[: min(map(len, spaces))]) for space in spaces])
    elif options.kind == "noise":
        rotation, _ = np.linalg.qr(random.standard_normal((real.shape[1],) * 2))
        made = gaussian_like(real, len(real), random) @ rotation
    else:
        made = np.vstack([real, gaussian_like(real, options.rows - len(real), random)])
        if options.kind == "pad-unit":
            made = unit(made - made.mean(axis=0))
    np.save(options.output, made.astype(np.float32))


if __name__ == "__main__":
    main()
