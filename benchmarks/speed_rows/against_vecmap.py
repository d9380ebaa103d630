"""Self-learning, the default pipeline and the supervised commands, against VecMap."""

import self_learning
from processes import run, stage

from .bench import Bench, Missing, Report, outcome
from .table import Row, faster, in_rounds

# The VecMap rounds that the default pipeline may take.
LIMITS = {"fr-fi": 1, "fr-ja": 1, "gpt2-bert": 3, "fi-ja": 12, "bert-bertde": 12}
COMMAND_RUNS = 2


def vecmap_round(bench: Bench) -> float:
    def measure() -> tuple[float, float]:
        peer = (bench.options.python, bench.given("vecmap"))
        return self_learning.vecmap_round(*peer, *bench.pair("fr-fi"), bench.scratch)

    seconds, _ = bench.kept("run.vecmap-round", measure)
    return float(seconds)


def vecmap_preset(bench: Bench) -> Report:
    report: Report = bench.kept("run.vecmap-preset", lambda: bench.align_pair("fr-fi", "--preset=vecmap"))
    return report


def mean_round(work: str, report: Report, theirs: float, times: int) -> Row:
    timed = stage(report, "sdi")
    mean = timed["seconds"] / timed["rounds"]
    return faster(work, mean, "A VecMap round", theirs, times, f"{timed['rounds']:,} rounds")


def sdi(bench: Bench) -> list[Row]:
    theirs, report = vecmap_round(bench), vecmap_preset(bench)
    return [
        mean_round("The mean `sdi` round, fr-fi", report, theirs, 100),
        in_rounds("`--preset vecmap`, fr-fi", report["seconds"], theirs, 12, outcome(report)),
    ]


def avx2(bench: Bench) -> list[Row]:
    theirs, best = vecmap_round(bench), bench.int8_peak()["kernel"]
    if best == "avx2":
        return [
            mean_round("The `sdi` round on AVX2, the best set here: the same run", vecmap_preset(bench), theirs, 25)
        ]
    if best != "avx512-vnni":
        raise Missing("AVX2")
    report = bench.align_pair("fr-fi", "--preset=vecmap", "--kernel=avx2")
    return [mean_round("The `sdi` round with `--kernel avx2`", report, theirs, 25)]


def default(pair: str, bench: Bench) -> list[Row]:
    theirs, report = vecmap_round(bench), bench.default_run(pair)
    row = in_rounds(f"`align`, {pair}", report["seconds"], theirs, LIMITS[pair], outcome(report))
    return [row.held_to("`aligned`", report["verdict"] == "aligned")]


def hopeless(bench: Bench) -> list[Row]:
    theirs, report = vecmap_round(bench), bench.align(bench.vectors("fr"), bench.synthetic("noise", "fr"))
    row = in_rounds("`align`, fr against noise of its spectrum", report["seconds"], theirs, 20, outcome(report))
    return [row.held_to("not `aligned`", report["verdict"] != "aligned")]


def supervised(bench: Bench) -> list[Row]:
    python, vecmap, spaces = bench.options.python, bench.given("vecmap"), bench.pair("fr-fi")
    train, test = (bench.dictionary("fr-fi", half) for half in ("train", "test"))
    mapped = (bench.scratch / "source.vec", bench.scratch / "target.vec")
    runs = range(COMMAND_RUNS)

    theirs = min(
        run(python, vecmap / "map_embeddings.py", "--supervised", train, *spaces, *mapped).seconds for _ in runs
    )
    ours = min(bench.align(*spaces, "--preset=vecmap-supervised", "--dictionary", train)["seconds"] for _ in runs)
    rows = [faster("The supervised map, fr-fi", ours, "VecMap", theirs, 10, "saves a model", "saves text vectors")]

    command = (python, vecmap / "eval_translation.py", *mapped, "-d", test, "--retrieval", "csls")
    scoring = min((run(*command) for _ in runs), key=lambda finished: finished.seconds)
    their_note = f"P@1 {scoring.output.split(':')[-1].strip().removesuffix('%')}"
    for what, files in (("VecMap's two text files", mapped), ("our model", (bench.model,))):
        score, ours = min(bench.evaluate(*files, test) for _ in runs)
        note = f"P@1 {100 * score:.2f}"
        rows.append(faster(f"CSLS evaluation of {what}", ours, "VecMap", scoring.seconds, 10, note, their_note))
    return rows
