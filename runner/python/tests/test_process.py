"""Threads, signals, forks and the command."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time

import pytest
import ubdi

ENDLESS = {"sdi.patience": 10**9, "sdi.max-rounds": 10**9}


def test_another_thread_runs_meanwhile_and_ctrl_c_stops_the_work(pair, model):
    # The timer could never fire if the run held the GIL.
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        ubdi.align(pair.source, pair.target, preset="vecmap", set=ENDLESS, threads=1, progress=False)
    # With one thread, this waits for the first run to end.
    again = ubdi.align(*pair.files, threads=1, progress=False)
    assert again.dictionary() == model.dictionary()


def translate_in_child(model, answers):
    answers.put(model.translate("maison")[0].word)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_can_use_its_parents_model(model):
    model.translate("maison")
    context = multiprocessing.get_context("fork")
    answers = context.Queue()
    context.Process(target=translate_in_child, args=(model, answers), daemon=True).start()
    assert answers.get(timeout=60) == "家"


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
