"""Every lesson's run and every widget's redraw, each lesson in a new process on one thread."""

from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

from threadpoolctl import threadpool_limits

from tests.notebooks.running import LESSONS, ends, run

from .timing import duration, new_processes, print_table, process_megabytes


def redraws(demo: Any) -> tuple[float, float]:
    """The median and longest redraw, over each control's ends, all together, and new samples."""
    spans = ends(demo)
    corners = [{name: values[end] for name, values in spans.items()} for end in (0, -1)]
    settings = [{name: value} for name, values in spans.items() for value in values] + corners
    if "seed" in demo.controls:
        settings += [setting | {"seed": seed} for seed, setting in enumerate([{}, *corners], 1)]
    seconds = []
    for setting in settings:
        began = perf_counter()
        demo.picture(**setting)
        seconds.append(perf_counter() - began)
    return median(seconds), max(seconds)


def measure(lesson: Path) -> tuple[float, float, dict[str, tuple[float, float]]]:
    """A lesson's seconds and peak megabytes, and its widgets' redraws."""
    began = perf_counter()
    with threadpool_limits(1):
        _, demos = run(lesson)
        seconds, megabytes = (
            perf_counter() - began,
            process_megabytes(),
        )
        return seconds, megabytes, {f"{d.paint.__name__}": redraws(d) for d in demos if d.controls}


def main(*numbers: str) -> None:
    """Print a row for each lesson, or for those with these numbers."""
    lessons = [
        lesson for lesson in LESSONS if not numbers or lesson.name.partition("_")[0] in numbers
    ]
    rows, everything = [], []
    with new_processes() as pool:
        for lesson, (seconds, megabytes, widgets) in zip(lessons, pool.map(measure, lessons)):
            typical, worst = (
                median(t for t, _ in widgets.values()),
                max(widgets, key=lambda name: widgets[name][1]),
            )
            everything += widgets.values()
            slowest = f"{duration(widgets[worst][1])} (`{worst}`)"
            rows.append(
                [
                    lesson.stem,
                    duration(seconds),
                    f"{megabytes:.0f}",
                    str(len(widgets)),
                    duration(typical),
                    slowest,
                ]
            )
    print_table(["Lesson", "Run", "Peak MB", "Widgets", "Median redraw", "Slowest redraw"], rows)
    typical, over = median(t for t, _ in everything), sum(worst > 0.3 for _, worst in everything)
    print(
        f"\nOver {len(everything)} widgets the median redraw is {duration(typical)}, "
        f"and {over} ever take over 300 ms."
    )
