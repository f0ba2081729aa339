"""Usage: surrogates.py CASES_JSON. The RMSE of a Gaussian process with a length for each input, on each case."""

import json
import sys
import warnings

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
from sklearn.preprocessing import StandardScaler

warnings.simplefilter("ignore")


def rmse(train: dict, test: dict) -> float:
    scaler = StandardScaler().fit(train["x"])
    lengths = RBF(np.full(len(train["x"][0]), 3.0), (1e-2, 1e4))
    kernel = ConstantKernel(1.0, (1e-3, 1e6)) * lengths + WhiteKernel(1e-4, (1e-10, 1))
    model = GaussianProcessRegressor(kernel, normalize_y=True, n_restarts_optimizer=1, random_state=0)
    model.fit(scaler.fit_transform(train["x"]), train["y"])
    return float(np.sqrt(np.mean((model.predict(scaler.transform(test["x"])) - test["y"]) ** 2)))


with open(sys.argv[1]) as file:
    print(json.dumps([rmse(case["train"], case["test"]) for case in json.load(file)]))
