"""Independent components: the directions along which the data looks least Gaussian."""

import numpy as np

from ..arithmetic import ranked
from ..inputs import check_choice, check_count, check_matrix, check_number
from ..precision import rounding
from ..results import reporter
from ..standardising import standardised
from ..types import Matrix, Progress, Scores, Table, Vector
from .axes import beyond_rounding, orthonormal, principal_axes, signs
from .result import Extraction, Round, linear
from .rows import centred_rows

#: The mean of ln cosh of a standard Gaussian.
GAUSSIAN_LOG_COSH = 0.37456720749
#: How many sources are sought, unless k is more or the data has fewer directions.
USUAL_SOURCES = 10
#: After this many rounds, FastICA's steps are shortened.
WHOLE_STEPS = 12


def excess_kurtosis(X: Table) -> Scores:
    """The mean fourth power of each standardised column, less a Gaussian's 3. A constant has 0.

    >>> excess_kurtosis([[-1], [1], [-1], [1]]).tolist()
    [-2.0]
    """
    Z = standardised(check_matrix(X))
    return np.where(Z.any(axis=0), np.mean(np.square(Z * Z), axis=0) - 3, 0.0)


def negentropy(X: Table) -> Scores:
    r"""How far each standardised column is from Gaussian, by Hyvärinen's approximation.

    .. math:: (E \ln\cosh z - E \ln\cosh \nu)^2, \qquad \nu \sim N(0, 1)

    It is a rough stand-in, with no unit, and can misorder unlike shapes. A constant has 0.

    >>> negentropy([[-1], [1], [-1], [1]]).round(4).tolist()
    [0.0035]
    """
    size = abs(standardised(check_matrix(X)))
    log_cosh = np.mean(size + np.log1p(np.exp(-2 * size)), axis=0) - np.log(2)
    return np.where(size.any(axis=0), (log_cosh - GAUSSIAN_LOG_COSH) ** 2, 0.0)


def ica(
    X: Table,
    k: int,
    *,
    order: str = "negentropy",
    sources: int | None = None,
    rounds: int = 200,
    tolerance: float = 1e-4,
    seed: int = 0,
    progress: Progress | None = None,
) -> Extraction:
    """Unmix the columns into independent sources by FastICA, and keep the k least Gaussian.

    The first `sources` principal components are unmixed: by default ten, or k if that is more,
    or all if there are fewer. The `order` is "negentropy" or "kurtosis" (absolute excess).
    Each source has variance 1. The `history` has each round's rotation of the whitened data, and
    how far it was from settled. Gaussian sources have no best rotation, so with two or more
    `converged` may be False, while the other sources are found all the same.

    >>> S = np.random.default_rng(0).uniform(-1, 1, (2000, 2))
    >>> found = ica(S @ [[1, 1], [1, 2]], 2)
    >>> abs(np.corrcoef(found.Z.T, S.T)[:2, 2:]).max(axis=0).round(2).tolist()
    [1.0, 1.0]
    """
    (X, origin), rounded = centred_rows(X), rounding(X)
    check_count("k", k, 1, min(X.shape))
    check_count("rounds", rounds)
    check_choice("order", order, ["negentropy", "kurtosis"])
    check_number("tolerance", tolerance)
    sources = min(max(k, USUAL_SOURCES), *X.shape) if sources is None else sources
    whitening = _whitening(X, k, check_count("sources", sources, k, min(X.shape)), rounded)
    white, progress = X @ whitening, reporter(progress, "ICA")
    W = orthonormal(np.random.default_rng(seed).normal(size=(white.shape[1],) * 2))
    history, converged = list[Round](), False
    while not converged and len(history) < rounds:
        aim = fastica_step(white, W)
        cosines = np.sum(aim * W, axis=0)
        # Among nearly Gaussian sources whole steps wander, and rounding would decide the result.
        step = 1 if len(history) < WHOLE_STEPS else 0.3
        W = aim if step == 1 else orthonormal(step * aim * np.sign(cosines) + (1 - step) * W)
        history.append(Round(float(1 - abs(cosines).min()), W))
        converged = history[-1].value < tolerance
        progress(rounds if converged else len(history), rounds)
    values = negentropy(white @ W) if order == "negentropy" else abs(excess_kurtosis(white @ W))
    best, measure = ranked(values)[:k], order.replace("kurtosis", "absolute excess kurtosis")
    return linear(
        "ICA", measure, origin, X, whitening @ W[:, best], values[best],
        history=tuple(history), converged=converged,
    )  # fmt: skip


def fastica_step(X: Matrix, W: Matrix) -> Matrix:
    """Move each column w of W to E[x G′(wᵀx)] - E[G″(wᵀx)] w. The rows x of X are whitened."""
    slope = np.tanh(X @ W)  # G′(wᵀx), since G is ln cosh
    curvature = 1 - slope**2  # G″(wᵀx)
    moved = X.T @ slope / len(X) - curvature.mean(axis=0) * W
    return orthonormal(moved)  # back to length 1, and at right angles


def _whitening(X: Matrix, k: int, sources: int, rounded: Vector) -> Matrix:
    variances, axes = principal_axes(X, sources)
    real = beyond_rounding(X, variances, axes, rounded)
    if real.sum() < k:
        raise ValueError(
            f"X varies in only {real.sum()} direction(s), so it can't hold k = {k} sources. "
            "Some columns are constant or repeat others, or there are too few rows."
        )
    return (axes * signs(axes))[:, real] / np.sqrt(variances[real])
