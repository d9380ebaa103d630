"""How the default pipeline's time and memory go with words, dimensions and threads."""

from pathlib import Path

from processes import run

from .against_vecmap import vecmap_round
from .bench import THREADS, Bench, Missing, Report, outcome
from .table import Row, duration, faster, in_rounds

REAL_WORDS = 20_000
LARGEST = 250_000
WORDS = (2000, 20_000, 60_000)
WIDTH = 300
WIDTHS = (50, 300, 1024)


def align_twin(bench: Bench, vectors: Path, words: int, width: int) -> Report:
    """Only real words are scored: every tenth of them."""
    folder = bench.scratch
    run(bench.example("twin"), vectors, folder, f"--words={words}", f"--axes={width}", "--format=npy")
    gold = folder / "gold.tsv"
    gold.write_bytes(b"".join(gold.read_bytes().splitlines(keepends=True)[:REAL_WORDS:10]))
    return bench.align(folder / "source.npy", folder / "target.npy", f"--max-vocab={words}", gold=gold)


def padded_twin(bench: Bench, words: int) -> Report:
    report: Report = bench.kept(
        f"run.twin-{words}", lambda: align_twin(bench, bench.synthetic("pad", "ja", rows=words), words, WIDTH)
    )
    return report


def growth(twin: str, reports: dict[int, Report], unit: str) -> list[Row]:
    """Each size against the first."""
    smallest, first = next(iter(reports.items()))
    rows = []
    for size, report in reports.items():
        time, memory = (report[key] / first[key] for key in ("seconds", "megabytes"))
        ratio = f"{size / smallest:.3g}× the {unit}: {time:.1f}× the time, {memory:.1f}× the memory"
        ours = duration(report["seconds"], outcome(report))
        rows.append(Row(f"`align`, {twin}, {size:,} {unit}", ours, ratio=ratio if size > smallest else ""))
    return rows


def largest(bench: Bench) -> list[Row]:
    theirs, report = vecmap_round(bench), padded_twin(bench, LARGEST)
    row = in_rounds(
        f"`align --max-vocab {LARGEST}`, a padded twin of ja", report["seconds"], theirs, 9, outcome(report)
    )
    return [row.held_to("≤ 1.5 GB", report["megabytes"] <= 1500).held_to("`aligned`", report["verdict"] == "aligned")]


def words(bench: Bench) -> list[Row]:
    return growth("a padded twin of ja", {count: padded_twin(bench, count) for count in (*WORDS, LARGEST)}, "words")


def widths(bench: Bench) -> list[Row]:
    """No one space is wide enough, so the twins take their principal axes from two side by side."""
    joined = bench.synthetic("join", "bert", "ja", rows=REAL_WORDS)
    reports = {width: align_twin(bench, joined, REAL_WORDS, width) for width in WIDTHS}
    return growth("a twin of bert and ja joined", reports, "dimensions")


def threads(bench: Bench) -> list[Row]:
    """By Amdahl's law, which also counts as serial whatever threads lose by sharing a core or memory."""
    if THREADS == 1:
        raise Missing("a second core")
    many, one = bench.default_run("fr-fi"), bench.align(*bench.pair("fr-fi"), "--threads=1")
    serial = (THREADS * many["seconds"] / one["seconds"] - 1) / (THREADS - 1)
    work, note = f"`align`, fr-fi, on {THREADS} threads", f"serial share {serial:.0%}"
    row = faster(work, many["seconds"], "One thread", one["seconds"], None, note)
    return [row.held_to("the same `dictionary.tsv`", many["dictionary_sha256"] == one["dictionary_sha256"])]
