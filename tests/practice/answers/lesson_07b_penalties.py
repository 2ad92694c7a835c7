import numpy as np
import pandas as pd
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression

import coursekit as ck


def aic(intercept=True, counted=1):
    def answer(X, y, subset):
        A = X[:, subset]
        residuals = y - LinearRegression(fit_intercept=intercept).fit(A, y).predict(A)
        return len(y) * np.log(residuals @ residuals / len(y)) + 2 * (len(subset) + counted)

    return answer


def dummies_kept(table, y, penalty, drop_first=False):
    X = pd.get_dummies(table, drop_first=drop_first)
    return X.columns[ck.group_lasso(X, y, [name[:-2] for name in X], penalty) != 0]


def in_units(first, second, share=0.2):
    def build(n, rng):
        X = rng.uniform(-1, 1, (n, 2))
        return X * [first, second], X @ [1, share]

    return build


def net(X, y, penalty, l1_ratio):
    return ElasticNet(penalty, l1_ratio=l1_ratio, tol=1e-10).fit(X, y).coef_


RIGHT = {
    "subset_aic": aic(),
    "emptying_penalty": lambda X, y: ck.lasso_path(X, y).penalties[0],
    "kept_questions": lambda *case: {name[:-2] for name in dummies_kept(*case, drop_first=True)},
    "hide_from_lasso": in_units(0.01, 100),
    "elastic_descent": net,
}

WRONG = {
    "subset_aic": {"Count it": aic(counted=0), "no intercept": aic(intercept=False)},
    "emptying_penalty": {
        "negative covariance": lambda X, y: max(np.cov(X.T, y, ddof=0)[-1, :-1]),
        "Centre y": lambda X, y: max(abs(y @ X)) / len(y),
        "Both bugs": lambda X, y: max(y @ X) / len(y),
        "n − 1": lambda X, y: max(abs(np.cov(X.T, y)[-1, :-1])),
    },
    "kept_questions": {
        "columns' names": dummies_kept,
        "Name it once": lambda *case: [name[:-2] for name in dummies_kept(*case)],
    },
    "hide_from_lasso": {
        "still keeps": in_units(1, 1),
        "drops column 1": in_units(0.01, 0.01),
        "too weak": in_units(0.01, 100, share=1),
    },
    "elastic_descent": {
        "plain lasso": lambda X, y, penalty, a: Lasso(penalty, tol=1e-10).fit(X, y).coef_,
        "no effect": lambda X, y, penalty, a: Lasso(penalty * a, tol=1e-10).fit(X, y).coef_,
        "swapped": lambda X, y, penalty, a: net(X, y, penalty, 1 - a),
        "coursekit's own elastic_net": lambda *case: ck.elastic_net(*case),
    },
}
