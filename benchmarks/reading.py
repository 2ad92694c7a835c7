"""`load_table` beside pandas, on simulated files. Each reading has a new process to itself."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import numpy as np
import pandas as pd

import coursekit as ck

from .timing import duration, new_processes, print_table, process_megabytes, times

REPEATS = 3
#: The numbers of rows, of columns of numbers and of columns of words; decimals; and the format.
CASES: dict[str, tuple[int, int, int, int, dict[str, Any]]] = {
    "1,000,000 × 30, three decimals": (1_000_000, 30, 0, 3, {}),
    "1,000,000 × 30, every digit": (1_000_000, 30, 0, 17, {}),
    "1,000,000 × 30, decimal commas": (1_000_000, 30, 0, 3, {"sep": ";", "decimal": ","}),
    "1,000,000 × 30, ten of them words": (1_000_000, 20, 10, 3, {}),
    "8,000,000 × 3": (8_000_000, 3, 0, 3, {}),
    "200 × 60,000": (200, 60_000, 0, 3, {}),
    "1,000 × 30": (1000, 30, 0, 3, {}),
}


def write(path: Path, case: str) -> None:
    """Write a tenth of the rows ten times, which is quicker and reads no differently."""
    rows, numbers, words, decimals, form = CASES[case]
    rng, n = np.random.default_rng(0), rows // 10
    table = pd.DataFrame(rng.normal(size=(n, numbers)).round(decimals)).add_prefix("x")
    others = {f"w{j}": rng.choice(["north", "south", "east", "west", ""], n) for j in range(words)}
    table = table.assign(**others, y=rng.choice(["ill", "well"], n))
    header, _, body = table.to_csv(index=False, lineterminator="\n", **form).partition("\n")
    with path.open("w", encoding="utf-8") as file:
        file.writelines([header, "\n", *[body] * 10])


def read(path: Path, case: str, ours: bool) -> tuple[float, float, Any]:
    """Processor seconds, the process's peak memory, and a digest of what was read."""
    load, began = ck.load_table, process_time()
    table = (
        load(path, "y", progress=lambda *_: None).X
        if ours
        else pd.read_csv(path, **CASES[case][-1])
    )
    seconds, megabytes = process_time() - began, process_megabytes()
    table = table if ours else table.drop(columns="y")
    return seconds, megabytes, int(pd.util.hash_pandas_object(table).sum())


def rows(part: str) -> Iterator[list[str]]:
    with TemporaryDirectory() as scratch, new_processes() as pool:
        path = Path(scratch, "table.csv")
        for case in (case for case in CASES if part in case):
            pool.submit(write, path, case).result()
            runs = [pool.submit(read, path, case, o).result() for o in [True, False] * REPEATS]
            assert len({digest for *_, digest in runs}) == 1
            ours, theirs = (np.median([run[:2] for run in runs[i::2]], axis=0) for i in (0, 1))
            yield [
                case,
                f"{path.stat().st_size / 10**6:.{int(CASES[case][0] == 1000)}f}",
                duration(ours[0]),
                duration(theirs[0]),
                times(ours[0] / theirs[0]),
                f"{ours[1]:,.0f} / {theirs[1]:,.0f}",
            ]


def main(part: str = "") -> None:
    """Print the table. Both readers must give the same values."""
    header = ["CSV", "MB", "Ours", "pandas", "Ours over pandas", "Peak MB, ours / pandas"]
    print_table(header, rows(part))
