"""The checklist from start to finish."""

import warnings
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.base import is_classifier, is_regressor
from sklearn.exceptions import UndefinedMetricWarning
from threadpoolctl import threadpool_limits

from ...methods.inputs import check_choice, check_count
from ...methods.results import reporter
from ...methods.types import Progress, Table, Target, Task
from .candidates import METHODS, USUAL, USUAL_FOR_OWN_MODEL, USUAL_IF_SPARSE, Method
from .compare import Comparison, Contest
from .inspect import Doubt, Inspection, sampled
from .models import own_model
from .problems import ALWAYS_ASKED, Question
from .read import read
from .recommend import FIT_ROWS, chosen_columns, fitted_pipeline, profile
from .report import Report
from .suspects import extreme_values, suspect_labels


def checklist(
    X: Table,
    y: Target,
    *,
    task: Task | None = None,
    groups: Target = None,
    time: Target = None,
    names: Sequence[str] | None = None,
    trust: Collection[str] = (),
    max_features: int = 50,
    methods: Sequence[str] | None = None,
    model: Any = None,
    scoring: Any = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Report:
    """Check the data, compare ways to select, and recommend columns with a fitted pipeline.

    Everything is learned inside the folds, and the score quoted for the recommendation comes
    from rows that took no part in choosing it. Where the data can't decide, as between a leak
    and a true marker, the report gives both scores and asks.

    Args:
        X: n rows by d columns: an array, a sparse matrix, or a DataFrame, which may hold text,
            dates and gaps. From 20 rows to 2 million; above 5,000 it compares on a sample.
        y: n labels or numbers.
        task: "classification" or "regression", if y could be either.
        groups: a column's name, or n labels. Rows with the same one, such as one patient's,
            stay in one fold.
        time: a column's name, or n dates or numbers. Models then train on the past, and are
            scored on the future.
        names: the columns' names, where X can't carry them.
        trust: columns to take at face value, although they look like an ID, a leak or the time
            order. The target's name keeps its wild values.
        max_features: the most columns to try, up to 200.
        methods: the methods to compare. By default "ranking", "lasso", "trees, non-linear" and,
            unless X is sparse, "trees, ensemble".
        model: a scikit-learn estimator to select for, in place of the checklist's own models.
        scoring: a scikit-learn scorer or its name, in place of balanced accuracy or R².

    >>> import coursekit as ck
    >>> report = checklist(*ck.datasets.two_gaussians(n=200, gap=2.5), methods=["ranking"])
    >>> sorted(report.names)
    ['x0', 'x1']
    """
    check_count("max_features", max_features, 1, 200)
    check_count("seed", seed, 0, 2**32 - 1)
    task = task if model is None else _task_of(model, task)
    study = read(X, y, task, groups, time, names)
    usual: Sequence[str] = USUAL_IF_SPARSE if sparse.issparse(study.values) else USUAL
    usual = usual if model is None else USUAL_FOR_OWN_MODEL
    methods = usual if methods is None else methods
    contest = Contest(_methods(_many(methods), model), max_features, scoring, seed)
    # The fits are many and small, and threads only get in each other's way.
    with (
        config_context(skip_parameter_validation=model is None),
        threadpool_limits(1),
        warnings.catch_warnings(),
    ):
        # A small fold may lack a class, and a scorer would say so for every candidate.
        warnings.simplefilter("ignore", UndefinedMetricWarning)
        warnings.filterwarnings("ignore", category=UserWarning, module="sklearn.metrics")
        inspection = Inspection(study, _many(trust), contest.balanced, seed)
        return _report(inspection, contest, reporter(progress, "checklist"))


def _report(inspection: Inspection, contest: Contest, progress: Progress) -> Report:
    study, source, seed = inspection.study, inspection.source, contest.seed
    comparison = Comparison(study, contest)
    work, done = len(comparison.folds.fits) + len(inspection.doubts) + 2, count(1)
    comparison.run(lambda: progress(next(done), work), baselines=True)
    baseline, all_features = comparison.all_features()
    report = Report(
        source.target, source.file, source.values.shape, len(study.rows),
        len(study.rows) < len(inspection.usable), study.time is not None,
        comparison.measure.name, comparison.measure.about, comparison.measure.guessing,
        classes=dict(zip(*(part.tolist() for part in _classes(inspection)))),
        methods=contest.methods,
        curves={name: comparison.curve(name) for name in comparison.sizes},
        estimate=comparison.estimate, all_features=all_features, all_features_model=baseline.name,
    )  # fmt: skip
    problems = inspection.problems
    if comparison.found:
        name, k = comparison.choice(comparison.folds.final)
        method, usable = contest.methods[name], replace(study, rows=inspection.usable)
        stability = chosen_columns(study, method, k, seed)
        if columns := stability.index.tolist():
            names, fitted = [source.names[j] for j in columns], sampled(usable, FIT_ROWS, 10, seed)
            _, best_k = comparison.best()
            report = replace(
                report, method=name, features=columns, names=names,
                stability=stability.set_axis(names).rename("share of bootstraps"),
                profiles=tuple(profile(fitted, j) for j in columns),
                at_limit=best_k if best_k == comparison.most < len(study.columns) else 0,
                pipeline=fitted_pipeline(fitted, columns, contest, method),
                fitted=len(fitted.rows),
            )  # fmt: skip
            problems.append(suspect_labels(study, comparison.nested))
    watched = dict.fromkeys([*report.features, *study.columns[:100].tolist()])
    problems.append(extreme_values(replace(study, rows=inspection.usable), watched))
    questions = []
    for doubt in inspection.doubts:
        progress(next(done), work)
        questions += _answered(doubt, comparison, contest, report)
    kinds = [problem.kind for problem in problems]
    problems += [q.problem for q in questions if q.matters and q.problem.kind not in kinds]
    progress(work, work)
    return replace(
        report, problems=tuple(p for p in problems if p.where), questions=tuple(questions)
    )


def _answered(doubt: Doubt, main: Comparison, contest: Contest, report: Report) -> list[Question]:
    """Score the other answer to a doubt, unless that answer could change nothing.

    The recommended method and size serve for it too, with room for any column that is let in.
    """
    problem, study = doubt.problem, doubt.otherwise(main.study)
    removed = np.setdiff1d(main.study.columns, study.columns)
    if study.groups is main.study.groups and len(removed):
        if not np.isin(removed, report.features).any():
            return []
    if report.method is not None:
        k = len(report.names) + len(np.setdiff1d(study.columns, main.study.columns))
        methods = {report.method: contest.methods[report.method]}
        contest = replace(contest, methods=methods, max_features=k, sizes=())
    other = Comparison(study, contest).run()
    gap = abs(other.estimate.score - main.estimate.score)
    differs = other.found != main.found or (
        main.found and gap > 2 * max(other.estimate.error, main.estimate.error)
    )
    return [Question(problem, other.estimate, other.found, differs or problem.kind in ALWAYS_ASKED)]


def _classes(inspection: Inspection) -> tuple[Any, ...]:
    labels = inspection.source.labels[inspection.usable]
    return np.unique(labels if inspection.study.classifies else [], return_counts=True)


def _methods(names: list[str], model: Any) -> dict[str, Method]:
    for name in names or [""]:
        check_choice("Each of methods", name, METHODS)
    own = {} if model is None else {"model": own_model(model)}
    return {name: METHODS[name]._replace(**own) for name in names}  # type: ignore[arg-type]


def _task_of(model: Any, task: Task | None) -> Task:
    is_estimator = not isinstance(model, type) and hasattr(model, "__sklearn_tags__")
    if not is_estimator or not (is_classifier(model) or is_regressor(model)):
        raise ValueError(f"model must be a classifier or regressor, such as SVC(), not {model!r}.")
    own: Task = "classification" if is_classifier(model) else "regression"
    if task not in (None, own):
        raise ValueError(f"task is {task!r}, but {type(model).__name__} is for {own}.")
    return own


def _many(names: Collection[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(map(str, names))
