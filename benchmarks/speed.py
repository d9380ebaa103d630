"""Times ubdi beside its peers, one after the other, and prints a Markdown table. Linux only.

    cargo build --release --workspace --bins --examples
    python3 benchmarks/speed.py target/release VECTORS WORK --dictionaries FOLDER --vecmap CHECKOUT ...
    python3 benchmarks/speed.py BUILD_WITH_WGPU VECTORS WORK --only gpu

VECTORS holds fr, fi, ja, gpt2, bert and bertde as NAME.vec. A row whose peer or input is missing says "not run".
Each result is kept in WORK as soon as it is known, so a stopped run resumes: take a new folder for a new build.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path

from speed_rows import against_vecmap, files, gpu, methods, python, scale, search
from speed_rows.bench import Bench, Missing
from speed_rows.table import HEADER, Row

JOBS: dict[str, Callable[[Bench], list[Row]]] = {
    "sdi": against_vecmap.sdi,
    "avx2": against_vecmap.avx2,
    **{f"align-{pair}": partial(against_vecmap.default, pair) for pair in against_vecmap.LIMITS},
    "align-hopeless": against_vecmap.hopeless,
    "supervised": against_vecmap.supervised,
    **{f"search-{words}": partial(search.two_way, words) for words in search.SIZES},
    "gan": methods.gan,
    "transport": methods.transport,
    "rcsls": methods.rcsls,
    "formats": files.formats,
    "python": python.against_command,
    "scale-largest": scale.largest,
    "scale-words": scale.words,
    "scale-widths": scale.widths,
    "scale-threads": scale.threads,
    "gpu-sdi": gpu.sdi,
    "gpu-muse": gpu.muse,
    "gpu-align": gpu.default,
}
PEERS = {
    "vecmap": "a checkout of artetxem/vecmap",
    "muse": "a checkout of facebookresearch/MUSE",
    "fasttext": "a checkout of facebookresearch/fastText",
    "torch": "a Python that has PyTorch and SciPy",
    "faiss": "a Python that has faiss-cpu",
    "pot": "a Python that has POT",
    "gensim": "a Python that has gensim and safetensors",
    "package": "a Python that has ubdi's own package",
}
FAILED = "failed"


def group(name: str) -> str:
    return name.partition("-")[0]


def existing(text: str) -> Path:
    # Not resolved: a virtual environment's Python is a link.
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).absolute()


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=existing, help="the folder that holds ubdi and examples/")
    parser.add_argument("vectors", type=existing)
    parser.add_argument("work", type=Path)
    parser.add_argument("--dictionaries", type=existing, help="a folder of A-B.train.tsv and A-B.test.tsv")
    parser.add_argument("--python", type=existing, default=sys.executable, help="a Python that has NumPy")
    for peer, description in PEERS.items():
        parser.add_argument(f"--{peer}", type=existing, help=description)
    parser.add_argument("--seed", type=int, default=0, help="of ubdi's runs")
    names = sorted({*JOBS, *map(group, JOBS)})
    parser.add_argument(
        "--only",
        nargs="+",
        choices=names,
        default=[name for name in JOBS if group(name) != "gpu"],
        metavar="ROW",
        help=f"all but gpu by default: {', '.join(names)}",
    )
    return parser.parse_args()


def rows_of(name: str, options: argparse.Namespace) -> list[Row]:
    """One job's failure does not cost the others, and the next run tries it again."""
    with tempfile.TemporaryDirectory(dir=options.work) as scratch:
        bench = Bench(options, Path(scratch))
        try:
            return [Row(**row) for row in bench.kept(name, lambda: [asdict(row) for row in JOBS[name](bench)])]
        except Missing as missing:
            return [Row(name, result=f"not run: needs {missing}")]
        except (subprocess.CalledProcessError, OSError) as error:
            print(f"{name}: {error}", file=sys.stderr)
            return [Row(name, result=FAILED)]


def main() -> None:
    options = arguments()
    options.work.mkdir(parents=True, exist_ok=True)
    failed = False
    print(HEADER, flush=True)
    for name in JOBS:
        if name in options.only or group(name) in options.only:
            began = time.perf_counter()
            for row in rows_of(name, options):
                print(row, flush=True)
                failed |= row.result == FAILED
            print(f"{name} took {time.perf_counter() - began:.0f} s", file=sys.stderr)
    sys.exit(failed)


if __name__ == "__main__":
    main()
