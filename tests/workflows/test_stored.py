"""Pipelines that release 0.1.0 pickled still predict the same, and can be fitted again.

The file holds 30 irises and, for each method, a fitted pipeline with its probabilities for some
slightly moved rows.
"""

import gzip
import pickle
import warnings
from pathlib import Path

import numpy as np
import pytest
from sklearn.exceptions import InconsistentVersionWarning

with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
    stored = Path(__file__).parent / "stored" / "pipelines-0.1.0.pickle.gz"
    ROWS, LABELS, PIPELINES = pickle.loads(gzip.decompress(stored.read_bytes()))


@pytest.mark.parametrize("name", PIPELINES)
def test_it_predicts_as_it_did(name):
    (pipeline, expected), X = PIPELINES[name], np.array(ROWS)
    np.testing.assert_allclose(pipeline.predict_proba(X[::3] + 0.1), expected, atol=1e-9)
    assert repr(getattr(pipeline[0], "selection_", None) or pipeline[0].extraction_)
    assert pipeline.fit(X, LABELS).score(X, LABELS) > 0.6
