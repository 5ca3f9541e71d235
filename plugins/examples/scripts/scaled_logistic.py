"""Logistic regression on standardised columns."""

from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

# Tuning tries each of these.
GRID = {"c": [0.01, 0.1, 1.0]}


def classifier(c: float = 0.1, seed: int = 0) -> Pipeline:
    """Gives a new estimator for each fit. Its arguments are the plugin's parameters, except for `seed`."""
    # A gene that a method did not test has NaN.
    fill = SimpleImputer(keep_empty_features=True)
    return make_pipeline(fill, StandardScaler(), LogisticRegression(C=c, max_iter=1000, random_state=seed))
