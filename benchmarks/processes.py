"""Runs whole commands, and measures their time and memory.

A child's peak memory is never reported below its parent's, so a script that wants it must itself stay small.
"""

import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

VERDICT_FAILED = 3


@dataclass
class Finished:
    output: str
    seconds: float
    megabytes: float


def start(*command: object) -> subprocess.Popen[str]:
    # Where these are set, NumPy runs slow kernels.
    environment = {key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")}
    return subprocess.Popen([str(part) for part in command], stdout=subprocess.PIPE, text=True, env=environment)


def peak_megabytes(process: subprocess.Popen[str]) -> float:
    """Waits for the process. Linux counts its memory in units of 1,024 bytes."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_maxrss * 1024 / 1e6


def run(*command: object, statuses: tuple[int, ...] = (0,)) -> Finished:
    began = time.perf_counter()
    with start(*command) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        megabytes = peak_megabytes(process)
    if process.returncode not in statuses:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Finished(output, time.perf_counter() - began, megabytes)


def align(ubdi: Path, source: Path, target: Path, model: Path, *options: object) -> dict[str, Any]:
    """The report of `ubdi align`, with the `seconds` and peak `megabytes` of the whole process."""
    command = [ubdi, "align", source, target, "-o", model, "--force", "--json", "--quiet", *options]
    finished = run(*command, statuses=(0, VERDICT_FAILED))
    return {**json.loads(finished.output), "seconds": finished.seconds, "megabytes": finished.megabytes}


def stage(report: dict[str, Any], name: str) -> dict[str, Any]:
    stages: list[dict[str, Any]] = report["stages"]
    return next(stage for stage in stages if stage["name"] == name)
