"""Usage: arena.py TABLE RESPONSE FOLDS. The error of default CatBoost and of a linear model, and CatBoost's CPU time."""

import json
import sys
import time

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier, CatBoostRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

table = pd.read_csv(sys.argv[1])
classes, folds = sys.argv[2] == "classes", int(sys.argv[3])
y = table.pop(table.columns[-1])
labels = np.unique(y)
texts = [name for name in table if not pd.api.types.is_numeric_dtype(table[name])]
native = table.assign(**{name: table[name].fillna("").astype(str) for name in texts})
indicators = pd.get_dummies(table).astype(float)
fold = np.arange(len(y)) % 5


def predictions(model, x: pd.DataFrame) -> np.ndarray:
    if not classes:
        return model.predict(x)[:, None]
    shares = np.zeros((len(x), len(labels)))
    shares[:, np.searchsorted(labels, model.classes_)] = model.predict_proba(x)
    return shares


def measure(make, x: pd.DataFrame) -> tuple[float, float]:
    truth = (y.to_numpy()[:, None] == labels).astype(float) if classes else y.to_numpy(float)[:, None]
    squares, seconds = 0.0, 0.0
    for held in range(folds):
        started = time.process_time()
        model = make().fit(x[fold != held], y[fold != held])
        seconds += (time.process_time() - started) / folds
        squares += ((predictions(model, x[fold == held]) - truth[fold == held]) ** 2).sum()
    tested = truth[fold < folds]
    return squares / ((tested - tested.mean(0)) ** 2).sum(), seconds


def catboost():
    kind = CatBoostClassifier if classes else CatBoostRegressor
    return kind(cat_features=texts, thread_count=1, verbose=False, allow_writing_files=False)


def linear():
    model = LogisticRegression(max_iter=2000) if classes else RidgeCV(np.logspace(-3, 4, 15))
    return make_pipeline(SimpleImputer(), StandardScaler(), model)


error, seconds = measure(catboost, native)
print(json.dumps({"catboost": error, "seconds": seconds, "linear": measure(linear, indicators)[0]}))
