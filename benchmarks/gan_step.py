"""Times a step of the GAN against the Trainer of facebookresearch/MUSE on PyTorch.

A step is five of the discriminator's, one of the map's and its orthogonalisation, with MUSE's
defaults on 300 dimensions. The sides take turns, and each is credited with its fastest turn.
ubdi's time is that of its whole stage, with set-up and one criterion; the peer's is the loop alone.
"""

import argparse
import importlib
import json
import os
import random
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

from processes import align, run, stage

WORDS, WIDTH = 1000, 300
STEPS = {256: 100, 2048: 10}


def write_vectors(path: Path) -> None:
    rows = (" ".join([f"w{word}", *(f"{random.gauss(0, 0.2):.4f}" for _ in range(WIDTH))]) for word in range(WORDS))
    path.write_text("\n".join([f"{WORDS} {WIDTH}", *rows, ""]))


def our_step(ubdi: Path, folder: Path, hidden: int, threads: int) -> float:
    gan = {
        "preprocess": [],
        "hidden": [hidden] * 2,
        "epochs": 1,
        "steps": STEPS[hidden],
    }
    (folder / "gan.yaml").write_text(json.dumps({"initializer": {"gan": gan}}))
    files = (folder / "source.vec", folder / "target.vec", folder / "model")
    report = align(ubdi, *files, "--config", folder / "gan.yaml", "--device=cpu", f"--threads={threads}")
    timed = stage(report, "gan")
    return float(timed["seconds"] / timed["rounds"])


def peer_step(checkout: Path, hidden: int, threads: int) -> float:
    """Runs under the peer's Python."""
    warnings.simplefilter("ignore")
    sys.path.insert(0, str(checkout))
    torch: Any = importlib.import_module("torch")
    models: Any = importlib.import_module("src.models")
    training: Any = importlib.import_module("src.trainer")
    torch.set_num_threads(threads)
    settings = argparse.Namespace(
        emb_dim=WIDTH,
        dis_layers=2,
        dis_hid_dim=hidden,
        dis_dropout=0.0,
        dis_input_dropout=0.1,
        dis_smooth=0.1,
        dis_clip_weights=0,
        dis_lambda=1,
        dis_most_frequent=0,
        map_beta=0.001,
        batch_size=32,
        src_dico=range(WORDS),
        tgt_dico=range(WORDS),
        cuda=False,
    )
    source, target = (torch.nn.Embedding.from_pretrained(0.2 * torch.randn(WORDS, WIDTH)) for _ in range(2))
    mapping = torch.nn.Linear(WIDTH, WIDTH, bias=False)
    torch.nn.init.eye_(mapping.weight)
    # The peer's own choice of optimiser calls a function that Python has since removed.
    trainer = training.Trainer(source, target, mapping, None, settings)
    trainer.discriminator = models.Discriminator(settings)
    trainer.map_optimizer = torch.optim.SGD(mapping.parameters(), lr=0.1)
    trainer.dis_optimizer = torch.optim.SGD(trainer.discriminator.parameters(), lr=0.1)

    def seconds(steps: int) -> float:
        start = time.perf_counter()
        for _ in range(steps):
            for _ in range(5):
                trainer.dis_step({"DIS_COSTS": []})
            trainer.mapping_step({})
        return (time.perf_counter() - start) / steps

    seconds(2)
    return seconds(STEPS[hidden])


def compare(ubdi: Path, peer: Path, python: Path, hidden: int, threads: int, turns: int) -> tuple[float, float]:
    """The seconds of our step and of the peer's."""
    ours, peers = [], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for side in ("source.vec", "target.vec"):
            write_vectors(folder / side)
        for _ in range(turns):
            ours.append(our_step(ubdi, folder, hidden, threads))
            options = (f"--threads={threads}", f"--time-peer={hidden}")
            peers.append(float(run(python, __file__, ubdi, peer, python, *options).output))
    return min(ours), min(peers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ubdi", type=Path, help="the built program")
    parser.add_argument("peer", type=Path, help="a checkout of MUSE")
    parser.add_argument("python", type=Path, help="a Python that has PyTorch and SciPy")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--time-peer", type=int, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.time_peer:
        print(peer_step(args.peer, args.time_peer, args.threads))
        return
    for hidden in STEPS:
        our, peer = compare(args.ubdi.resolve(), args.peer, args.python, hidden, args.threads, args.turns)
        print(f"width {hidden}: ubdi {1000 * our:.1f} ms, MUSE {1000 * peer:.1f} ms, {peer / our:.1f}x")


if __name__ == "__main__":
    main()
