"""Prints estimated against measured precision on the test dictionaries.

usage: confidence.py UBDI DICTIONARIES MODEL... [--corpus WORK] [--fit]

Each MODEL is a folder that pairs.py saved, such as fr-fi.auto.0. DICTIONARIES holds A-B.train.tsv
and A-B.test.tsv. WORK is the folder of verdict.py, whose runs span solved and failed. With --fit it
also fits the estimator's weights, on the training dictionaries and on the synthetic pairs of WORK,
and scores each pair under weights that were fitted without it. Needs NumPy.
"""

import argparse
import json
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.float64]
Gold = dict[str, set[str]]

SURE = 0.8
PLACES = 5
MAX_QUERIES = 1500
# In the fit a run counts as at most this many words, a full-size run as this many runs, and a
# translation after the best as this much of one.
WORDS_PER_RUN, FULL_SIZE, LATER_PLACE = 300, 12, 0.25


@dataclass(frozen=True)
class Answers:
    """The best few translations of the gold words under one model, one a row."""

    name: str
    pair: str
    verdict: str
    trust: float
    signs: Column
    place: Column
    rank: Column
    confidence: Column
    right: Column


def read_gold(path: Path, without: Iterable[str] = ()) -> Gold:
    gold: Gold = defaultdict(set)
    for source, target in map(str.split, path.read_text().splitlines()):
        gold[source].add(target)
    return {word: gold[word] for word in gold.keys() - set(without)}


def ask(ubdi: Path, model: Path, pair: str, gold: Gold) -> Answers:
    sources, targets = (
        {word: row for row, word in enumerate(json.loads((model / f"{side}.words.json").read_text()))}
        for side in ("source", "target")
    )
    words = [word for word in sources if any(target in targets for target in gold.get(word, ()))]
    words = words[:: len(words) // MAX_QUERIES + 1]
    command = [str(ubdi.resolve()), "translate", str(model), "-k", str(PLACES), "--json"]
    done = subprocess.run(command, input="\n".join(words), capture_output=True, text=True, check=True)
    report = json.loads((model / "model.json").read_text())["report"]
    evidence, verdict = report["evidence"], report["verdict"]
    agreement, reproduced = max(evidence["agreement"], 0), evidence["reproduced"]
    trust = np.clip({"aligned": 1, "unsure": (evidence["significance"] - 1) / 5, "failed": 0}[verdict], 0.05, 1)
    rows = []
    for answer in json.loads(done.stdout):
        word, found = answer["word"], answer["translations"]
        for place, one in enumerate(found):
            lead = one["score"] - found[int(place == 0)]["score"]
            rarer = max(np.log((targets[one["word"]] + 100) / (sources[word] + 100)), 0)
            signs = [1, reproduced * one["score"], reproduced * lead, agreement * one["mutual"], rarer, np.log1p(place)]
            rows.append([place, sources[word], one["confidence"], one["word"] in gold[word], *signs])
    table = np.array(rows, float).reshape(-1, 10)
    return Answers(model.name, pair, verdict, trust, table[:, 4:], *table[:, :4].T)


def corpus_runs(options: argparse.Namespace, half: str) -> list[Answers]:
    """No run is scored on its own seeds. The synthetic pairs have only the one set of answers."""
    runs = []
    for manifest in sorted(options.corpus.glob("*/*/model.json")):
        model, case = manifest.parent, manifest.parent.parent
        source, target = case.name.split("-")[:2]
        listed, seeds = options.dictionaries / f"{source}-{target}.{half}.tsv", case / f"{model.name.split()[0]}.tsv"
        pair, path = (f"{source}-{target}", listed) if listed.exists() else ("synthetic", case / "gold.tsv")
        runs.append(ask(options.ubdi, model, pair, read_gold(path, read_gold(seeds) if seeds.exists() else ())))
    return [run for run in runs if len(run.right)]


def fit(runs: list[tuple[Answers, float]]) -> Column:
    """Maximum likelihood of trust / (1 + exp(-signs . weights)), by Fisher scoring."""
    signs, right = np.concatenate([run.signs for run, _ in runs]), np.concatenate([run.right for run, _ in runs])
    trust = np.concatenate([np.full(len(run.right), run.trust) for run, _ in runs])
    counts = np.concatenate(
        [
            size * min(1, WORDS_PER_RUN * PLACES / len(run.right)) * np.where(run.place == 0, 1, LATER_PLACE)
            for run, size in runs
        ]
    )
    weights = np.zeros(signs.shape[1])
    for _ in range(30):
        inner = 1 / (1 + np.exp(-signs @ weights))
        chance = trust * inner
        slope = counts * (1 - inner) / np.maximum(1 - chance, 1e-12)
        weights += np.linalg.solve(
            signs.T * (slope * chance * (1 - inner)) @ signs, signs.T @ (slope * (right - chance))
        )
    return weights


def print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    for cells in [header, ["---"] * len(header), *rows]:
        print(f"| {' | '.join(cells)} |")
    print()


def percent(values: Column) -> str:
    return f"{100 * values.mean():.1f}" if len(values) else "-"


def print_sure(runs: Iterable[tuple[Answers, Column]]) -> None:
    def row(run: Answers, confidence: Column) -> list[str]:
        best = run.place == 0
        sure = best & (confidence >= SURE)
        lift = f"{run.right[sure].mean() / run.right[best].mean():.2f}" if sure.any() else "-"
        shares = map(percent, (confidence[best], run.right[best]))
        return [run.name, str(best.sum()), *shares, str(sure.sum()), percent(run.right[sure]), lift]

    header = ["Model", "Words", "Estimated", "Measured", f"Words at {SURE} or more", "Their precision", "Ratio"]
    print_table(header, (row(run, confidence) for run, confidence in runs))


def print_calibration(runs: list[Answers]) -> None:
    place, rank, confidence, right = (
        np.concatenate([getattr(run, name) for run in runs]) for name in ("place", "rank", "confidence", "right")
    )
    best, fifths = place == 0, np.minimum(confidence // 0.2, 4)
    groups = [(f"Best, at {fifth / 5:.1f} to {(fifth + 1) / 5:.1f}", best & (fifths == fifth)) for fifth in range(5)]
    bands = pairwise((0, 1000, 5000, 20000))
    groups += [(f"Best, of words {low + 1} to {high}", best & (low <= rank) & (rank < high)) for low, high in bands]
    groups += [("Second", place == 1), ("Third to fifth", place > 1)]
    rows = ([name, str(part.sum()), percent(confidence[part]), percent(right[part])] for name, part in groups)
    print_table(["Translations", "Count", "Estimated", "Measured"], rows)


def print_by_verdict(runs: list[Answers]) -> None:
    def row(verdict: str) -> list[str]:
        own = [(run.confidence[run.place == 0], run.right[run.place == 0]) for run in runs if run.verdict == verdict]
        estimated, measured = np.array([(confidence.mean(), right.mean()) for confidence, right in own]).T
        highest = max(confidence.max() for confidence, _ in own)
        means = map(percent, (estimated, measured, abs(estimated - measured)))
        return [f"`{verdict}`", str(len(own)), *means, f"{highest:.2f}"]

    header = ["Verdict", "Runs", "Estimated", "Measured", "Mean error of a run", "Highest confidence"]
    print_table(header, map(row, sorted({run.verdict for run in runs})))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ubdi", type=Path)
    parser.add_argument("dictionaries", type=Path)
    parser.add_argument("models", type=Path, nargs="+")
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--fit", action="store_true")
    options = parser.parse_args()

    def answers(model: Path, half: str) -> Answers:
        pair = model.name.split(".")[0]
        return ask(options.ubdi, model, pair, read_gold(options.dictionaries / f"{pair}.{half}.tsv"))

    tests = [answers(model, "test") for model in options.models]
    print_sure((run, run.confidence) for run in tests)
    print_calibration(tests)
    if options.corpus:
        print_by_verdict(corpus_runs(options, "test"))
    if options.fit:
        unseeded = [model for model in options.models if ".seeded." not in model.name]
        training: list[tuple[Answers, float]] = [(answers(model, "train"), FULL_SIZE) for model in unseeded]
        training += [(run, 1) for run in corpus_runs(options, "train")] if options.corpus else []
        print(f"Weights: {fit(training).round(2).tolist()}\n\nWith each pair left out of the fit:\n")
        weights = {pair: fit([one for one in training if one[0].pair != pair]) for pair in {run.pair for run in tests}}
        print_sure((run, run.trust / (1 + np.exp(-run.signs @ weights[run.pair]))) for run in tests)


if __name__ == "__main__":
    main()
