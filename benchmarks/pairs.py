"""Scores presets on real pairs over several seeds, and prints a row for each pair and preset.

usage: pairs.py UBDI VECTORS DICTIONARIES WORK [--pairs fr-fi ...] [--presets auto ...] [--seeds N]

VECTORS holds A.vec for each space; DICTIONARIES holds A-B.train.tsv and A-B.test.tsv. Results are
kept in WORK, so a stopped run resumes. Arguments after `--` go to `ubdi align`.
"""

import argparse
import json
import resource
import subprocess
import sys
from pathlib import Path
from typing import Any


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(options: argparse.Namespace, pair: str, preset: str, seed: int) -> dict[str, Any]:
    saved = options.work / f"{pair}.{preset}{'.seeded' if options.seeded else ''}.{seed}.json"
    if not saved.exists():
        spaces = [options.vectors / f"{name}.vec" for name in pair.split("-")]
        command = [options.ubdi, "align", *spaces, "--preset", preset, "--seed", str(seed), "--json", "--quiet"]
        command += ["--gold", options.dictionaries / f"{pair}.test.tsv", "-o", saved.with_suffix(""), "--force"]
        command += ["--dictionary", options.dictionaries / f"{pair}.train.tsv"] if options.seeded else []
        before = processor_seconds()
        done = subprocess.run([*command, *options.rest], stdout=subprocess.PIPE, check=False)
        if done.returncode not in (0, 3):
            sys.exit(f"{saved.stem} did not finish")
        saved.write_text(json.dumps({**json.loads(done.stdout), "processor_seconds": processor_seconds() - before}))
    result: dict[str, Any] = json.loads(saved.read_text())
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    # As a Path, `./ubdi` would become `ubdi`, and be looked for on PATH.
    parser.add_argument("ubdi")
    for name in ("vectors", "dictionaries", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--pairs", nargs="+", default=["fr-fi", "fr-ja", "gpt2-bert", "fi-ja", "bert-bertde"])
    parser.add_argument("--presets", nargs="+", default=["unsupervised", "auto"])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--seeded", action="store_true", help="also give the training dictionary")
    parser.add_argument("rest", nargs="*")
    options = parser.parse_intermixed_args()
    options.work.mkdir(parents=True, exist_ok=True)
    print("| Pair | Preset | P@1 by seed | Verdicts | Processor seconds |\n|---|---|---|---|---|")
    for pair in options.pairs:
        for preset in options.presets:
            results = [run(options, pair, preset, seed) for seed in range(options.seeds)]
            scores = ", ".join(f"{100 * result['evaluation']['p_at_1']:.1f}" for result in results)
            verdicts = ", ".join(result["verdict"] for result in results)
            times = ", ".join(f"{result['processor_seconds']:.0f}" for result in results)
            print(f"| {pair} | `{preset}` | {scores} | {verdicts} | {times} |", flush=True)


if __name__ == "__main__":
    main()
