"""Threads, signals, forks and the command."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import pytest
import ubdi

ENDLESS = {"sdi.patience": 10**9, "sdi.max-rounds": 10**9}


def test_other_threads_go_on_meanwhile_and_ctrl_c_stops_the_work(pair, seeded):
    model, found = ubdi.align(pair.source, pair.target, threads=1, **seeded), []

    def translate_then_interrupt():
        found.append(model.translate("maison")[0].word)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Timer(0.3, translate_then_interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        ubdi.align(pair.source, pair.target, preset="vecmap", set=ENDLESS, threads=1, progress=False)
    assert found == ["家"]
    assert any(is_idle() for _ in range(300))


def is_idle():
    before = time.process_time()
    time.sleep(0.2)
    return time.process_time() - before < 0.005


def test_ctrl_c_inside_a_standard_error_of_pythons_own_is_not_lost(pair, seeded, monkeypatch):
    def write(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(sys, "stderr", SimpleNamespace(write=write))
    with pytest.raises(KeyboardInterrupt):
        ubdi.align(pair.source, pair.target, **seeded | {"progress": True})


def count_mistakes(model, gold, counts):
    words, expected = map(list, zip(*gold, strict=True))
    counts.put(sum([best.word for (best,) in model.translate(words, k=1)] != expected for _ in range(300)))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_forked_processes_share_a_model_that_is_still_on_disk(model, pair, tmp_path):
    model.save(tmp_path / "m")
    loaded, context = ubdi.load(tmp_path / "m"), multiprocessing.get_context("fork")
    counts = context.Queue()
    for child in range(3):
        context.Process(target=count_mistakes, args=(loaded, pair.gold[child::40], counts), daemon=True).start()
    assert [counts.get(timeout=60) for _ in range(3)] == [0, 0, 0]


def test_the_command_has_its_exit_statuses_and_starts_without_numpy():
    def run(*arguments):
        return subprocess.run(arguments, capture_output=True, text=True, check=False)

    assert run("ubdi", "--version").stdout == f"ubdi {ubdi.__version__}\n"
    assert [run("ubdi", *line.split()).returncode for line in ("demo", "translate absent a", "algin")] == [0, 1, 2]
    traced = run(sys.executable, "-X", "importtime", "-m", "ubdi", "plugins")
    assert "vecmap" in traced.stdout
    assert "ubdi._ubdi" in traced.stderr
    assert "numpy" not in traced.stderr


def test_ctrl_c_makes_the_command_save_what_it_has(pair, tmp_path):
    settings = [f"--set={path}={value}" for path, value in ENDLESS.items()]
    arguments = ["ubdi", "align", *pair.files, "--preset=vecmap", *settings, "-o", tmp_path / "m"]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("vecmap: "))
        time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    assert ubdi.load(tmp_path / "m").report["interrupted"] is True
