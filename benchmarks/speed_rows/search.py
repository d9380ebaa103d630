"""The two-way search, against faiss, PyTorch and the processor's int8 peak.

The vectors are fr and fi, centred, at unit length and not aligned, and padded with Gaussian rows to the size.
"""

import json

from processes import run

from .bench import Bench, Report
from .table import Row, duration, faster

K = 10
# For each size: the queries of each side that a peer is timed on, and our runs.
SIZES = {20_000: (20_000, 3), 200_000: (2048, 1)}
SAMPLED_LISTS = 1000


def shares_of_peak(size: str, found: Report, peak: Report) -> list[Row]:
    """Packing, selection and rescoring count in our time, and one pass serves both directions."""
    rate = found["products"] / found["seconds"]
    used = [loop for loop in peak["loops"] if loop["used"]]
    if not used:
        return [Row(f"Share of the int8 peak, {size}", result="not run: needs x86-64 with AVX2")]
    best = max(peak["loops"], key=lambda loop: loop["products_a_second"])
    rows = []
    for what, loop in (("the kernel's instructions", used[0]), ("the fastest instruction", best)):
        share = rate / loop["products_a_second"]
        peer = f"`{loop['instructions']}` in registers: {loop['products_a_second'] / 1e9:.0f} G/s"
        row = Row(f"Share of the int8 peak of {what}, {size}", f"{rate / 1e9:.0f} G products/s", peer, f"{share:.1%}")
        rows.append(row.held_to("≥ 70%", share >= 0.7))
    return rows


def two_way(words: int, bench: Bench) -> list[Row]:
    queries, runs = SIZES[words]
    peers = {"faiss": bench.given("faiss"), "torch": bench.given("torch")}
    search, peak = bench.example("search"), bench.int8_peak()
    files = [bench.synthetic("pad-unit", name, rows=words, seed=seed) for seed, name in enumerate(("fr", "fi"))]

    stride = max(1, words // SAMPLED_LISTS)
    results = (json.loads(run(search, *files, K, stride).output) for _ in range(runs))
    found = min(results, key=lambda result: result["seconds"])
    lists = bench.scratch / "found.json"
    lists.write_text(json.dumps(found))
    recall = float(bench.script(bench.options.python, "neighbours.py", "recall", *files, K, "--found", lists))

    (theirs, peer), (slower, other) = sorted(
        (float(bench.script(python, "neighbours.py", name, *files, K, "--queries", queries)), name)
        for name, python in peers.items()
    )
    scaled = f"; both scaled from {queries:,} queries a side" if queries < words else ""
    size = f"{words:,}²"
    notes = (f"recall {recall:.3%}", f"{other}: {duration(slower)}{scaled}")
    row = faster(f"Two-way top-{K} search, {size}", found["seconds"], peer, theirs, 8, *notes)
    return [row.held_to("recall ≥ 99.9%", recall >= 0.999), *shares_of_peak(size, found, peak)]
