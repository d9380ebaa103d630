"""Single methods, against their authors' code or the usual library."""

import json
import time

import gan_step
from processes import run, stage, start

from .bench import THREADS, Bench
from .table import Row, duration, faster

GAN_TURNS = 3
# Both sides compute the loss and its gradient once more than this.
RCSLS_STEPS = 10


def gan(bench: Bench) -> list[Row]:
    rows = []
    for hidden in gan_step.STEPS:
        ours, theirs = gan_step.compare(
            bench.ubdi, bench.given("muse"), bench.given("torch"), hidden, THREADS, GAN_TURNS
        )
        rows.append(faster(f"A GAN step, width {hidden:,}", ours, "MUSE", theirs, 2))
    return rows


def transport(bench: Bench) -> list[Row]:
    python, couple = bench.given("pot"), bench.example("couple")
    run(bench.example("twin"), bench.vectors("ja"), bench.scratch)
    lines = bench.script(
        python, "transport.py", couple, bench.scratch / "source.vec", bench.scratch / "target.vec", "--json"
    )
    return [
        faster(job["work"], job["ours"], "POT", job["theirs"], 3 if "Sinkhorn" in job["work"] else 10, job["note"])
        for job in map(json.loads, lines.splitlines())
    ]


def rcsls(bench: Bench) -> list[Row]:
    """The peer is timed on its loop alone, by when it prints. Our stage also preprocesses and solves Procrustes."""
    script, (source, target) = bench.given("fasttext") / "alignment" / "align.py", bench.pair("fr-fi")
    pairs = bench.scratch / "pairs.txt"
    pairs.write_bytes(bench.dictionary("fr-fi", "train").read_bytes().replace(b"\t", b" "))
    files = ["--src_emb", source, "--tgt_emb", target, "--dico_train", pairs, "--dico_test", pairs]
    began = time.perf_counter()
    with start(
        bench.options.python, "-u", script, *files, "--center", "--knn=10", "--lr=3", f"--niter={RCSLS_STEPS}"
    ) as peer:
        assert peer.stdout is not None
        printed = {line.partition(" =")[0].partition(" --")[0]: time.perf_counter() for line in peer.stdout}
    if peer.returncode:
        raise ChildProcessError("align.py failed")
    theirs, their_whole = printed[f"[it={RCSLS_STEPS}] f"] - printed["[init"], time.perf_counter() - began

    config = bench.scratch / "rcsls.yaml"
    refiner = {"rcsls": {"steps": RCSLS_STEPS, "learning-rate": 3, "neighbours": 10}}
    config.write_text(json.dumps({"initializer": "dictionary", "refiners": [refiner]}))
    report = bench.align(source, target, "--config", config, "--dictionary", pairs)
    timed = stage(report, "rcsls")
    notes = (f"the whole command {duration(seconds)}" for seconds in (report["seconds"], their_whole))
    return [
        faster(f"`rcsls`, fr-fi, {timed['rounds']} steps", timed["seconds"], "fastText's `align.py`", theirs, 5, *notes)
    ]
