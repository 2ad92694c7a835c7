"""``make bench`` prints every table. ``make bench ARGS="peers Pearson"`` prints a part of one."""

import sys
from importlib import import_module

if __name__ == "__main__":
    for table in sys.argv[1:2] or [
        "peers",
        "methods",
        "widgets",
        "commands",
        "grading",
        "tables",
        "reading",
        "round_trip",
        "parallel",
    ]:
        import_module(f"benchmarks.{table}").main(*sys.argv[2:])
