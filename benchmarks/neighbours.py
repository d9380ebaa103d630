"""The other side of the search benchmark: the peers' times, and the recall of our lists. Each prints one number.

A peer is timed on the first QUERIES rows of each side against all of the other, and scaled to all the rows.
"""

import argparse
import importlib
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]

BLOCK_ROWS = 1024
# Scores this close are a tie in f32.
TIE = 1e-6


def faiss_search(x: Array, y: Array, k: int, queries: int) -> float:
    faiss: Any = importlib.import_module("faiss")
    seconds = 0.0
    for asking, searched in ((x, y), (y, x)):
        index = faiss.IndexFlatIP(x.shape[1])
        index.add(searched)
        start = time.perf_counter()
        index.search(asking[:queries], k)
        seconds += time.perf_counter() - start
    return seconds


def torch_search(x: Array, y: Array, k: int, queries: int) -> float:
    """The faster of a product for each direction, and one product whose rows and columns both get `topk`."""
    torch: Any = importlib.import_module("torch")

    def scan(asking: Array, searched: Array, columns_too: bool) -> float:
        scores = torch.zeros(BLOCK_ROWS, len(searched))
        best, best_rows = torch.full((k, len(searched)), -torch.inf), torch.zeros(k, len(searched), dtype=torch.long)
        start = time.perf_counter()
        for number, rows in enumerate(torch.from_numpy(asking[:queries]).split(BLOCK_ROWS)):
            block = torch.matmul(rows, torch.from_numpy(searched).T, out=scores[: len(rows)])
            block.topk(k)
            if columns_too:
                found, found_rows = block.topk(min(k, len(rows)), dim=0)
                best, places = torch.cat([best, found]).topk(k, dim=0)
                best_rows = torch.cat([best_rows, found_rows + number * BLOCK_ROWS]).gather(0, places)
        return time.perf_counter() - start

    return min(scan(x, y, False) + scan(y, x, False), scan(x, y, True))


def recall(x: Array, y: Array, k: int, found: dict[str, Any]) -> float:
    """The share of the exact best `k`, in f64, that the sampled lists hold."""
    hits = []
    for asking, searched, lists in zip((x, y), (y, x), found["lists"], strict=True):
        sample, exact = asking[:: found["stride"]].astype(float), searched.astype(float)
        for first in range(0, len(sample), 100):
            block = slice(first, first + 100)
            for scores, listed in zip(sample[block] @ exact.T, lists[block], strict=True):
                hits.append(np.sum(scores[np.unique(listed)] >= np.partition(scores, -k)[-k] - TIE))
    return float(np.mean(hits)) / k


PEERS: dict[str, Callable[[Array, Array, int, int], float]] = {"faiss": faiss_search, "torch": torch_search}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=[*PEERS, "recall"])
    parser.add_argument("x", type=Path)
    parser.add_argument("y", type=Path, help="as many rows as x")
    parser.add_argument("k", type=int)
    parser.add_argument("--queries", type=int, default=20_000)
    parser.add_argument("--found", type=Path, help="for recall: what the `search` example printed")
    options = parser.parse_args()
    x, y = np.load(options.x), np.load(options.y)
    if options.job == "recall":
        print(recall(x, y, options.k, json.loads(options.found.read_text())))
    else:
        queries = min(options.queries, len(x))
        print(PEERS[options.job](x, y, options.k, queries) * len(x) / queries)


if __name__ == "__main__":
    main()
