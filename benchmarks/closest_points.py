"""Times an epoch of each of ICP's stages against facebookresearch/Non-adversarialTranslation.

Run it with a Python that has faiss-cpu, fbpca and numba. Both sides use the published settings.
Set-up and the first epoch of each stage are left out.
"""

import argparse
import importlib
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

SEARCH_WORDS, TUNE_WORDS, AXES = 5000, 7500, 25
STAGES = ("search", "train", "tune")
PUBLISHED_EPOCHS = {"search": 100 * 100, "train": 50, "tune": 50}
OUR_EPOCHS = {"search": 100, "train": 10, "tune": 10}
PEER_EPOCHS = {"search": 10, "train": 2, "tune": 2}


def load(path: Path) -> NDArray[np.float32]:
    """The frequent words of a text file of vectors, one in each column."""
    with path.open(encoding="utf-8", newline="\n") as file:
        lines = itertools.islice(file, 1, TUNE_WORDS + 1)
        rows = [line.rstrip().split(" ")[1:] for line in lines]
    return np.array(rows, dtype=np.float32).T


def our_epochs(ubdi: Path, source: Path, target: Path) -> dict[str, float]:
    restarts = os.cpu_count() or 1

    def seconds(longer: str | None) -> float:
        settings = [f"icp.restarts={restarts}"]
        for stage in STAGES:
            extra = OUR_EPOCHS[stage] if stage == longer else 0
            settings.append(f"icp.{stage}-epochs={1 + extra}")
        with tempfile.TemporaryDirectory() as folder:
            command = [ubdi, "align", source, target, "-o", Path(folder, "model")]
            options = ["--preset=icp", f"--max-vocab={TUNE_WORDS}", "--json", "--quiet"]
            options += [f"--set={setting}" for setting in settings]
            run = subprocess.run([*map(str, command), *options], stdout=subprocess.PIPE, check=False)
        # Status 3 is the verdict `failed`, which so few epochs deserve.
        if run.returncode != 3:
            run.check_returncode()
        return float(json.loads(run.stdout)["stages"][0]["seconds"])

    base = seconds(None)
    epochs = OUR_EPOCHS | {"search": restarts * OUR_EPOCHS["search"]}
    return {stage: (seconds(stage) - base) / epochs[stage] for stage in STAGES}


def peer_epochs(checkout: Path, source: Path, target: Path) -> dict[str, float]:
    # The peer imports `jit` from a module that numba has since removed.
    sys.modules["numba.decorators"] = importlib.import_module("numba")
    sys.path.insert(0, str(checkout))
    trainer: Any = importlib.import_module("icp").ICPTrainer
    x, y = load(source), load(target)
    frequent = [side[:, :SEARCH_WORDS] for side in (x, y)]
    search = trainer(*(side.copy() for side in frequent), True, AXES)
    train, tune = trainer(*frequent, False, len(x)), trainer(x, y, False, len(x))

    def epoch(stage: str, run: Any) -> float:
        # The first epoch compiles the peer's loops.
        run.train_icp(1, do_reciprocal=stage == "tune")
        start = time.perf_counter()
        run.train_icp(PEER_EPOCHS[stage], do_reciprocal=stage == "tune")
        return (time.perf_counter() - start) / PEER_EPOCHS[stage]

    seconds = {"search": epoch("search", search), "train": epoch("train", train)}
    tune.icp.TX, tune.icp.TY = train.icp.TX, train.icp.TY
    return seconds | {"tune": epoch("tune", tune)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ubdi", type=Path, help="the built program")
    parser.add_argument("peer", type=Path, help="a checkout of the peer")
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    args = parser.parse_args()
    ours = our_epochs(args.ubdi.resolve(), args.source, args.target)
    peer = peer_epochs(args.peer, args.source, args.target)
    for times in (ours, peer):
        times["all, projected"] = sum(PUBLISHED_EPOCHS[s] * times[s] for s in STAGES)
    for stage, seconds in ours.items():
        ratio = peer[stage] / seconds
        print(f"{stage}: ubdi {seconds:.4f} s, peer {peer[stage]:.4f} s, {ratio:.1f}x")


if __name__ == "__main__":
    main()
