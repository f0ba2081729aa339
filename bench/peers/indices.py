"""Usage: indices.py [NAME, BOUNDS, RUNS, DRAWS] as JSON. The total indices that SALib finds in each draw."""

import json
import sys
import warnings

import numpy as np
from SALib.analyze import sobol
from SALib.sample.sobol import sample
from SALib.test_functions import Ishigami, Sobol_G

warnings.simplefilter("ignore")


def borehole(x: np.ndarray) -> np.ndarray:
    rw, r, tu, hu, tl, hl, length, kw = x.T
    ratio = np.log(r / rw)
    return 2 * np.pi * tu * (hu - hl) / (ratio * (1 + 2 * length * tu / (ratio * rw**2 * kw) + tu / tl))


FUNCTIONS = {"Ishigami": Ishigami.evaluate, "Sobol's g": Sobol_G.evaluate, "borehole": borehole}


def totals(name: str, bounds: list, runs: int, seed: int) -> list:
    problem = {"num_vars": len(bounds), "names": [f"x{j}" for j in range(len(bounds))], "bounds": bounds}
    x = sample(problem, runs // (len(bounds) + 2), calc_second_order=False, seed=seed)
    return sobol.analyze(problem, FUNCTIONS[name](x), calc_second_order=False, num_resamples=2)["ST"].tolist()


name, bounds, runs, draws = json.loads(sys.argv[1])
print(json.dumps([totals(name, bounds, runs, seed) for seed in range(1, draws + 1)]))
