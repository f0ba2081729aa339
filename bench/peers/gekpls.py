"""Usage: gekpls.py FILE, a JSON list of cases. SMT's predictions for each, with 2 and with 3 components."""

import json
import sys
import warnings

import numpy as np
from smt.surrogate_models import GEKPLS

warnings.simplefilter("ignore")


def predictions(case: dict, components: int) -> list:
    low, high = np.array(case["ranges"]).T
    x, unseen = ((np.array(case[part]) - low) / (high - low) for part in ("x", "unseen"))
    gradients = np.array(case["gradients"]) * (high - low)
    model = GEKPLS(
        n_comp=components,
        extra_points=components,
        theta0=[1e-2] * components,
        xlimits=np.array([[0.0, 1.0]] * len(low)),
        print_global=False,
    )
    model.set_training_values(x, np.array(case["y"]))
    for j in range(len(low)):
        model.set_training_derivatives(x, gradients[:, j], j)
    model.train()
    return model.predict_values(unseen).ravel().tolist()


with open(sys.argv[1]) as file:
    print(json.dumps([[predictions(case, components) for components in (2, 3)] for case in json.load(file)]))
