"""What is measured on a signal. Time is the last axis, and `rate` is in samples a second."""

import numpy as np

from ..arithmetic import ratio
from ..types import Matrix

#: The lecture's five families of features, and the measures in each.
FAMILIES = {
    "planning": ("detour", "turning", "straying", "onset"),
    "continuity": ("mean", "spread", "roughness", "reversals"),
    "velocity": ("mean speed", "top speed"),
    "synchrony": ("synchrony",),
    "delay": ("delay",),
}
LONGEST_DELAY = 0.3  #: seconds
STRIDE = 0.1  #: the seconds over which a change is taken when two traces are lined up


def dot(a: Matrix, b: Matrix) -> Matrix:
    """The dot products of 3-D vectors, which lie along the axis before time."""
    return np.einsum("...it,...it->...t", a, b)


def size(vectors: Matrix) -> Matrix:
    """The length of a 3-D vector at each moment."""
    return np.sqrt(dot(vectors, vectors))


def trace_measures(x: Matrix, rate: float) -> dict[str, Matrix]:
    """Seven numbers that describe a trace x. Time is its last axis, at `rate` samples a second.

    The onset is the first time at which x is half as far from its start as it ever gets. The
    roughness is the mean size of the second difference over that of the first.

    >>> measures = trace_measures(np.array([0, 2, 1, 4, 4]), rate=1)
    >>> [float(measures[name]) for name in ("mean speed", "roughness", "onset")]
    [1.5, 2.2222222222222223, 1.0]
    """
    steps = np.diff(x)  # from each sample to the next
    bends = np.diff(steps)
    turns = steps[..., 1:] * steps[..., :-1] < 0  # true where x changes direction
    from_start = abs(x - x[..., :1])
    past_halfway = from_start >= from_start.max(axis=-1, keepdims=True) / 2
    mean_step = abs(steps).mean(axis=-1)
    return {
        "mean": x.mean(axis=-1),
        "spread": x.std(axis=-1),
        "roughness": ratio(abs(bends).mean(axis=-1), mean_step),
        "reversals": rate * turns.mean(axis=-1),  # a second
        "mean speed": rate * mean_step,
        "top speed": rate * abs(steps).max(axis=-1),
        "onset": past_halfway.argmax(axis=-1) / rate,  # argmax finds the first that is true
    }


def path_measures(path: Matrix) -> dict[str, Matrix]:
    """Three numbers that describe the trajectory of a 3-D vector, of shape (..., 3, time).

    The detour is the path's length over its reach, the farthest that it gets from its start.
    Turning is the mean angle between successive steps, in radians. Straying is the mean distance
    from the line through the start and that farthest point, as a share of the reach.

    >>> corner = np.array([[0, 3, 3], [0, 0, 4], [0, 0, 0]])
    >>> float(path_measures(corner)["detour"])
    1.4
    """
    steps, away = np.diff(path), path - path[..., :1]
    lengths, distances = size(steps), size(away)
    reach = distances.max(axis=-1)
    farthest = np.take_along_axis(away, distances.argmax(axis=-1)[..., None, None], axis=-1)
    along = ratio(dot(away, farthest), reach[..., None])
    both = lengths[..., 1:] * lengths[..., :-1]
    cosines = np.where(both > 0, ratio(dot(steps[..., 1:], steps[..., :-1]), both), 1)
    return {
        "detour": ratio(lengths.sum(axis=-1), reach),
        "turning": np.arccos(cosines.clip(-1, 1)).mean(axis=-1),
        "straying": ratio(np.sqrt((distances**2 - along**2).clip(min=0)).mean(axis=-1), reach),
    }


def pair_measures(traces: Matrix, rate: float) -> dict[str, Matrix]:
    """Two numbers for each pair a < b of the traces, which have the shape (..., traces, time).

    Synchrony is their correlation. The delay is the time by which b follows a: the shift that
    best lines up their changes. Of equally good shifts the shortest wins.

    >>> t = np.arange(40)
    >>> pair_measures(np.array([t > 10, t > 12]) * 1.0, rate=10)["delay"]
    array([0.2])
    """
    a, b = np.triu_indices(traces.shape[-2], 1)
    centred = traces - traces[..., :1]  # so that a constant becomes exactly 0
    centred = centred - centred.mean(axis=-1, keepdims=True)
    unit = ratio(centred, np.linalg.norm(centred, axis=-1, keepdims=True))

    stride, most = max(1, round(STRIDE * rate)), round(LONGEST_DELAY * rate)
    change = traces[..., stride:] - traces[..., :-stride]
    columns, length = np.ascontiguousarray(change.mT), change.shape[-1]
    best, delay = (change @ columns)[..., a, b], np.zeros((*traces.shape[:-2], len(a)))
    for lag in range(1, min(most + 1, length)):
        overlap = change[..., :-lag] @ columns[..., lag:, :]
        for shift, match in [(lag, overlap[..., a, b]), (-lag, overlap[..., b, a])]:
            delay, best = np.where(match > best, shift / rate, delay), np.maximum(match, best)
    return {"synchrony": (unit @ unit.mT)[..., a, b], "delay": delay}
