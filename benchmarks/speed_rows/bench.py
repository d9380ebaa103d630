"""What every row needs: the programs, the inputs, and the results kept so far."""

import hashlib
import json
import os
from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import processes

SCRIPTS = Path(__file__).parent.parent
THREADS = len(os.sched_getaffinity(0))

Report = dict[str, Any]


class Missing(Exception):
    """A row cannot run without this."""


def present(path: Path) -> Path:
    if not path.exists():
        raise Missing(path.name)
    return path


def outcome(report: Report) -> str:
    score = f", P@1 {100 * report['p_at_1']:.1f}" if "p_at_1" in report else ""
    return f"`{report['verdict']}`{score}, {report['megabytes']:,.0f} MB"


@dataclass
class Bench:
    options: Namespace
    # Emptied after each row.
    scratch: Path

    @property
    def ubdi(self) -> Path:
        return present(self.options.build / "ubdi")

    @property
    def model(self) -> Path:
        """Where the latest `align` saved its model."""
        return self.scratch / "model"

    def example(self, name: str) -> Path:
        return present(self.options.build / "examples" / name)

    def given(self, option: str) -> Path:
        path: Path | None = getattr(self.options, option.replace("-", "_"))
        if path is None:
            raise Missing(f"--{option}")
        return path

    def vectors(self, name: str) -> Path:
        return present(self.options.vectors / f"{name}.vec")

    def pair(self, pair: str) -> tuple[Path, Path]:
        source, target = pair.split("-")
        return self.vectors(source), self.vectors(target)

    def dictionary(self, pair: str, half: str) -> Path:
        return present(self.given("dictionaries") / f"{pair}.{half}.tsv")

    def kept(self, name: str, measure: Callable[[], Any]) -> Any:
        """Measures once, for every row and every later run with this work folder."""
        saved = self.options.work / f"{name}.json"
        if not saved.exists():
            draft = saved.with_suffix(".part")
            draft.write_text(json.dumps(measure(), ensure_ascii=False, indent=1), encoding="utf-8")
            draft.replace(saved)
        return json.loads(saved.read_text(encoding="utf-8"))

    def script(self, python: Path, name: str, *arguments: object) -> str:
        return processes.run(python, SCRIPTS / name, *arguments).output

    def synthetic(self, kind: str, *spaces: str, rows: int = 20_000, seed: int = 0) -> Path:
        """See `synthetic.py`."""
        real = [self.scratch / f"{name}.npy" for name in spaces]
        for name, copy in zip(spaces, real, strict=True):
            processes.run(self.ubdi, "convert", "--quiet", self.vectors(name), copy)
        made = self.scratch / f"{kind}-{spaces[0]}.npy"
        self.script(self.options.python, "synthetic.py", kind, made, *real, f"--rows={rows}", f"--seed={seed}")
        return made

    def align(self, source: Path, target: Path, *options: object, gold: Path | None = None) -> Report:
        """Scores afterwards, so that the time is from the files to the saved model."""
        report = processes.align(self.ubdi, source, target, self.model, f"--seed={self.options.seed}", *options)
        if report["interrupted"]:
            raise KeyboardInterrupt
        report["dictionary_sha256"] = hashlib.sha256((self.model / "dictionary.tsv").read_bytes()).hexdigest()
        if gold:
            report["p_at_1"], _ = self.evaluate(self.model, gold)
        return report

    def align_pair(self, pair: str, *options: object) -> Report:
        gold = self.dictionary(pair, "test") if self.options.dictionaries else None
        return self.align(*self.pair(pair), *options, gold=gold)

    def default_run(self, pair: str) -> Report:
        report: Report = self.kept(f"run.{pair}", lambda: self.align_pair(pair))
        return report

    def evaluate(self, *files: Path) -> tuple[float, float]:
        """P@1, and the seconds of the whole command."""
        finished = processes.run(self.ubdi, "evaluate", *files, "--json", "--quiet")
        return json.loads(finished.output)["p_at_1"], finished.seconds

    def int8_peak(self) -> Report:
        peak: Report = self.kept("run.int8-peak", lambda: json.loads(processes.run(self.example("int8_peak")).output))
        return peak
