"""Usage: cross_validate.py SETS_JSON. Five-fold scores of scikit-learn's linear model and gradient boosting."""

import json
import sys

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeCV
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def scores(path: str, targets: list[str], classes: bool) -> dict[str, float]:
    table = pd.read_csv(path, na_values="?")
    table["fold"] = np.arange(len(table)) % 5
    table = table.dropna(subset=targets)
    folds = PredefinedSplit(table.pop("fold"))
    x = pd.get_dummies(table.drop(columns=targets)).astype(float)
    metric = accuracy_score if classes else r2_score

    def score(model) -> float:
        pipeline = make_pipeline(SimpleImputer(), StandardScaler(), model)
        return float(np.mean([metric(table[t], cross_val_predict(pipeline, x, table[t], cv=folds)) for t in targets]))

    if classes:
        return {"linear": score(LogisticRegression(max_iter=1000)), "boosting": score(HistGradientBoostingClassifier())}
    linear = max(score(LinearRegression()), score(RidgeCV(np.logspace(-6, 3, 19))))
    return {"linear": linear, "boosting": score(HistGradientBoostingRegressor())}


print(json.dumps([scores(**one) for one in json.loads(sys.argv[1])]))
