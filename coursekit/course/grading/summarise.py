"""What the class found hard: each exercise's pass rate, and its commonest diagnosis."""

import re
from collections import Counter

from ...practice.checker import Verdict

#: The parts of a diagnosis that differ between students who made the same mistake.
PARTICULARS = re.compile(r"(?<=Error):.*|\[.*\]|'[^' ]*'|-?\d[\d.e+-]*")


def summary(students: list[dict[str, Verdict]], exercise_ids: list[str]) -> str:
    """A few lines for each exercise, the hardest first, over the students who handed it in."""
    verdicts = {name: [s[name] for s in students if name in s] for name in exercise_ids}
    names = sorted(exercise_ids, key=lambda name: _pass_rate(verdicts[name]))
    lines = ["How the class did, hardest exercise first:"]
    for name in names:
        lines += _lines(name.ljust(max(map(len, names))), verdicts[name])
    return "\n".join(lines)


def _lines(name: str, verdicts: list[Verdict]) -> list[str]:
    if not verdicts:
        return [f"  {name}  nobody handed it in"]
    counts = Counter(verdict.status for verdict in verdicts)
    line = f"  {name}  {_pass_rate(verdicts):4.0%}  {counts['passed']} of {len(verdicts)} passed"
    if counts["not attempted"]:
        line += f", {counts['not attempted']} did not try"
    diagnoses = [v.message.partition("\n")[0] for v in verdicts if v.status == "failed"]
    if not diagnoses:
        return [line]
    kind, times = Counter(PARTICULARS.sub("", text) for text in diagnoses).most_common(1)[0]
    alike = [text for text in diagnoses if PARTICULARS.sub("", text) == kind]
    told = f"{times} {'was' if times == 1 else 'were'} told"
    told += " something like" * (len(set(alike)) > 1)
    return [line, f"      {told}: {alike[0][:200]}"]


def _pass_rate(verdicts: list[Verdict]) -> float:
    return sum(map(bool, verdicts)) / len(verdicts) if verdicts else 0
