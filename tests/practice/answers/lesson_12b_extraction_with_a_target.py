import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline

import coursekit as ck


def regression(method, **options):
    def answer(X, y, new, k):
        model = make_pipeline(ck.Extractor(method, k), LinearRegression(**options))
        return model.fit(X, y).predict(new)

    return answer


def chance(metric="sqeuclidean", own=np.inf):
    def answer(Z, y):
        distances = cdist(Z, Z, metric)
        np.fill_diagonal(distances, own)
        return np.mean([p[y == c].sum() for p, c in zip(softmax(-distances, axis=1), y)])

    return answer


def terms(G, y):
    shares = np.bincount(y) / len(y)
    return [np.mean(G * (y[:, None] == y)), shares @ shares * G.mean(), np.mean(G * shares[y])]


def built(make):
    def answer(n, rng):
        *columns, y = make(rng.normal(size=n), rng.normal(size=n))
        return np.column_stack(columns), y

    return answer


def accuracy(X, y, train, test):
    model = make_pipeline(ck.Extractor(ck.lda, 1), NearestCentroid())
    return model.fit(X[train], y[train]).score(X[test], y[test])


def leaky(X, y, train, test):
    Z = ck.lda(X, y, 1).Z
    return np.mean(ck.nearest_mean(Z[train], y[train])(Z[test]) == y[test])


RIGHT = {
    "predict_by_pls": lambda X, y, new, k: PLSRegression(k).fit(X, y).predict(new),
    "classmate_chance": chance(),
    "three_terms": terms,
    "hide_from_pls": built(lambda a, b: [a + 0.2 * b, a, b + 0.1 * a]),
    "lda_accuracy": accuracy,
}

WRONG = {
    "predict_by_pls": {
        "lack the mean": regression(ck.pls, fit_intercept=False),
        "principal components": regression(ck.pca),
        "all the original": lambda X, y, new, k: LinearRegression().fit(X, y).predict(new),
    },
    "classmate_chance": {"pick itself": chance(own=0), "its square": chance("euclidean")},
    "three_terms": {
        "Divide each sum": lambda G, y: np.multiply(terms(G, y), G.size),
        "V_between itself": lambda G, y: np.multiply(terms(G, y), [1, 1, 2]),
        "Keep the diagonal": lambda G, y: terms(G * (1 - np.eye(len(y))), y),
    },
    "hide_from_pls": {
        "One feature already": built(lambda a, b: [a + 0.5 * b, a - 0.5 * b, b]),
        "Even two": built(lambda a, b: [a, b, a * b]),
    },
    "lda_accuracy": {
        "still sees": leaky,
        "on the training rows": lambda X, y, train, test: accuracy(X, y, train, train[::-1]),
    },
}
