"""Aligns two unpaired sets of sentence vectors, beside the mini-vec2vec package at its defaults.

SOURCE and TARGET are .npy files of different sentences under two encoders. The held-out files
hold further sentences, the same in both and in one order, and only score. Both tools get one
thread, and their times include starting and reading the files.
"""

import argparse
import json
import os
import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "LOKY_MAX_CPU_COUNT"], "1")
FAILED_STATUS = 3
PEER = """
import sys, numpy, mini_vec2vec
source, target, held_out, output = sys.argv[1:]
model = mini_vec2vec.MiniVec2Vec().fit(numpy.load(source), numpy.load(target), verbose=False)
numpy.save(output, model.transform(numpy.load(held_out)))
"""


@dataclass
class Run:
    output: str
    processor_seconds: float
    seconds: float

    def __str__(self) -> str:
        return f"{self.processor_seconds:.1f} processor seconds ({self.seconds:.1f} s on the clock)"


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(*command: object) -> Run:
    used, started = children_seconds(), time.perf_counter()
    done = subprocess.run(
        list(map(str, command)), env=os.environ | ONE_THREAD, capture_output=True, text=True, check=False
    )
    if done.returncode not in (0, FAILED_STATUS):
        raise SystemExit(done.stderr)
    return Run(done.stdout, children_seconds() - used, time.perf_counter() - started)


def top_1(queries: Array, answers: Array) -> str:
    """How often a query's nearest answer, by cosine, is in its own row."""
    nearest = (queries @ (answers / np.linalg.norm(answers, axis=1, keepdims=True)).T).argmax(axis=1)
    return f"{np.mean(nearest == np.arange(len(queries))):.2%}"


def peer(arguments: argparse.Namespace, folder: Path) -> Run:
    mapped, answers = folder / "peer.npy", np.load(arguments.held_out_target)
    fit = run(arguments.peer, "-c", PEER, arguments.source, arguments.target, arguments.held_out_source, mapped)
    # It maps into the centred target space.
    print(f"mini-vec2vec: top-1 {top_1(np.load(mapped), answers - answers.mean(axis=0))}; {fit}", flush=True)
    return fit


def ours(arguments: argparse.Namespace, folder: Path, seed: int) -> Run:
    ubdi, model, mapped = arguments.ubdi.resolve(), folder / f"model-{seed}", folder / "mapped.npy"
    fit = run(ubdi, "align", arguments.source, arguments.target, "-o", model, "--seed", seed, "--threads", 1, "--json")

    def apply(vectors: Path, *options: str) -> Array:
        run(ubdi, "apply", model, vectors, "-o", mapped, "--force", *options)
        result: Array = np.load(mapped)
        return result

    landed = top_1(apply(arguments.held_out_source), np.load(arguments.held_out_target))
    shared = top_1(
        apply(arguments.held_out_source, "--into", "shared"),
        apply(arguments.held_out_target, "--into", "shared", "--side", "target"),
    )
    verdict = json.loads(fit.output)["verdict"]
    print(f"ubdi, seed {seed}: {verdict}; top-1 {landed} in the target's space, {shared} in the shared one; {fit}")
    return fit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("ubdi", "source", "target", "held_out_source", "held_out_target"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--peer", type=Path, help="a Python that has mini-vec2vec")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        slowest = max(ours(arguments, Path(folder), seed).processor_seconds for seed in range(arguments.seeds))
        if arguments.peer:
            ratio = peer(arguments, Path(folder)).processor_seconds / slowest
            print(f"mini-vec2vec takes {ratio:.1f} times the processor time of ubdi's slowest seed")


if __name__ == "__main__":
    main()
