"""Times Sinkhorn and entropic Gromov-Wasserstein against POT, and compares the plans.

Run it with a Python that has POT, after
`cargo build --release -p ubdi-gromov-wasserstein --example couple`.
"""

import argparse
import itertools
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import ot  # type: ignore[import-untyped,import-not-found,unused-ignore]
from numpy.typing import NDArray

Array = NDArray[np.floating]

# The authors' bound on Sinkhorn's squared marginal error is 1e-9.
SINKHORN_TOLERANCE = 1e-9**0.5
GW_EPSILON = 5e-4
SINKHORN_EPSILONS = (0.05, 0.02)
SINKHORN_ROUNDS = 1000


def load(path: Path, words: int) -> Array:
    """The first words of a text file of vectors, centred and at unit length."""
    with path.open(encoding="utf-8", newline="\n") as file:
        lines = itertools.islice(file, 1, words + 1)
        rows = np.array([line.rstrip().split(" ")[1:] for line in lines], dtype=float)
    rows -= rows.mean(axis=0)
    unit: Array = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return unit


def ours(couple: Path, method: str, settings: list[float], inputs: list[Array]) -> tuple[float, Array]:
    rows = len(inputs[0])
    with tempfile.TemporaryDirectory() as folder:
        plan, *paths = (Path(folder, str(n)) for n in range(len(inputs) + 1))
        for matrix, path in zip(inputs, paths, strict=True):
            matrix.astype("<f4").tofile(path)
        command = [couple.resolve(), method, rows, *settings, plan, *paths]
        seconds = float(subprocess.check_output([str(part) for part in command]))
        return seconds, np.fromfile(plan, "<f4").reshape(rows, -1) / rows


def timed(solve: Callable[..., Array], *inputs: Array) -> tuple[float, Array]:
    start = time.perf_counter()
    plan = solve(*inputs)
    return time.perf_counter() - start, plan


def compare(
    name: str,
    mine: Callable[[], tuple[float, Array]],
    theirs: Callable[[], tuple[float, Array]],
    repeats: int,
    as_json: bool,
) -> None:
    (our_time, our_plan), (their_time, their_plan) = (
        min((run() for _ in range(repeats)), key=lambda result: result[0]) for run in (mine, theirs)
    )
    same = np.mean(our_plan.argmax(axis=1) == their_plan.argmax(axis=1))
    note = f"L1 distance of the plans {np.abs(our_plan - their_plan).sum():.1e}, same best column in {same:.2%} of rows"
    if as_json:
        print(json.dumps({"work": name, "ours": our_time, "theirs": their_time, "note": note}))
    else:
        print(
            f"{name}: ubdi {our_time:.3f} s, POT {their_time:.3f} s, {their_time / our_time:.1f}x; {note}", flush=True
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("couple", type=Path, help="the built example")
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("--words", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=20, help="of Gromov-Wasserstein")
    parser.add_argument("--json", action="store_true", help="print an object for each comparison")
    args = parser.parse_args()
    x, y = load(args.source, args.words), load(args.target, args.words)
    p, q = ot.unif(len(x)), ot.unif(len(y))

    costs = -x @ y.T
    # Wasserstein Procrustes's tolerance, for marginals that sum to one.
    tolerance = 1e-3 / len(x)
    for epsilon, kind in itertools.product(SINKHORN_EPSILONS, (np.float64, np.float32)):
        settings = [epsilon, tolerance, SINKHORN_ROUNDS]
        sinkhorn = partial(ot.sinkhorn, reg=epsilon, stopThr=tolerance, numItermax=SINKHORN_ROUNDS)
        compare(
            f"Sinkhorn at {epsilon}, POT in {kind.__name__}",
            partial(ours, args.couple, "sinkhorn", settings, [costs]),
            partial(timed, sinkhorn, *(a.astype(kind) for a in (p, q, costs))),
            repeats=5,
            as_json=args.json,
        )

    distances = [(1 - side @ side.T) / np.mean(1 - side @ side.T) for side in (x, y)]
    settings = [GW_EPSILON, SINKHORN_TOLERANCE, args.rounds]
    gromov = partial(
        ot.gromov.entropic_gromov_wasserstein,
        # POT's costs are the whole gradient, and ours half of it.
        epsilon=2 * GW_EPSILON,
        max_iter=args.rounds,
        tol=1e-8,
        symmetric=True,
        warmstart=True,
        stopThr=SINKHORN_TOLERANCE,
    )
    compare(
        "Gromov-Wasserstein",
        partial(ours, args.couple, "gromov-wasserstein", settings, [x, y]),
        partial(timed, gromov, *distances, p, q),
        repeats=1,
        as_json=args.json,
    )


if __name__ == "__main__":
    main()
