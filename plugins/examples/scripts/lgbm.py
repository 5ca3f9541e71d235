"""Gradient boosting by LightGBM."""

from lightgbm import LGBMClassifier

GRID = {"leaves": [4, 16]}
PARAMETERS = {"leaves": {"help": "The most leaves in a tree", "min": 2}, "trees": {"help": "How many trees", "min": 1}}


def classifier(trees: int = 100, leaves: int = 16, seed: int = 0) -> LGBMClassifier:
    return LGBMClassifier(
        n_estimators=trees, num_leaves=leaves, learning_rate=0.05, random_state=seed, n_jobs=1, verbose=-1
    )
