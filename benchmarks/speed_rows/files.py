"""Reading and writing each format, against gensim."""

import json

from .bench import Bench
from .table import Row, faster


def formats(bench: Bench) -> list[Row]:
    examples = (bench.example("load"), bench.example("save"))
    lines = bench.script(bench.given("gensim"), "reading_writing.py", *examples, bench.vectors("fr"))
    return [
        faster(job["work"], job["ours"], job["peer"], job["theirs"], 10 if job["text"] else 2, job["note"])
        for job in map(json.loads, lines.splitlines())
    ]
