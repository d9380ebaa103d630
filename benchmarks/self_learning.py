"""Times ubdi's self-learning beside VecMap's, on the same two vector files.

usage: self_learning.py UBDI VECMAP SOURCE.vec TARGET.vec [--python PYTHON] [-- ARGUMENTS FOR UBDI]

VECMAP is a checkout of artetxem/vecmap, and PYTHON an interpreter with NumPy. VecMap is stopped
after a few rounds and credited with the fastest but the first. ubdi runs its `vecmap` preset to the
end, under VecMap's stopping rule, and is charged the mean of all its rounds.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from processes import align, peak_megabytes, start

VECMAP_ROUNDS = 3


def vecmap_round(python: Path, vecmap: Path, source: Path, target: Path, scratch: Path) -> tuple[float, float]:
    """Its seconds and peak megabytes."""
    log = scratch / "log.tsv"
    log.touch()
    files = [source, target, scratch / "source", scratch / "target"]
    process = start(python, vecmap / "map_embeddings.py", "--unsupervised", "--log", log, *files)
    while len(rounds := log.read_text().split("\n")[:-1]) < VECMAP_ROUNDS:
        if process.poll() is not None:
            raise ChildProcessError("VecMap stopped early")
        time.sleep(0.2)
    process.kill()
    return min(float(line.split("\t")[-1]) for line in rounds[1:]), peak_megabytes(process)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("ubdi", "vecmap", "source", "target"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--python", type=Path, default=sys.executable)
    parser.add_argument("rest", nargs="*")
    options = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        theirs, their_memory = vecmap_round(options.python, options.vecmap, options.source, options.target, scratch)
        print(f"VecMap: {theirs:.2f} s a round, {their_memory:.0f} MB", flush=True)
        for preset in ("vecmap", "auto"):
            files = (options.source, options.target, scratch / preset)
            report = align(options.ubdi, *files, "--preset", preset, *options.rest)
            score = f", P@1 {100 * report['evaluation']['p_at_1']:.1f}" if "evaluation" in report else ""
            whole = f"{report['seconds']:.1f} s in all, or {report['seconds'] / theirs:.2f} VecMap rounds"
            print(f"ubdi --preset {preset}: {whole}, {report['megabytes']:.0f} MB, {report['verdict']}{score}")
            for stage in report["stages"]:
                if stage["name"] == "sdi":
                    mean = stage["seconds"] / stage["rounds"]
                    print(f"  {stage['rounds']} rounds of {1000 * mean:.0f} ms: {theirs / mean:.0f} times as fast")


if __name__ == "__main__":
    main()
