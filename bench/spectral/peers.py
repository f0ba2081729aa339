"""The spectral methods as a NumPy or statsmodels user would write them. Prints one line of JSON.

    peers.py memory TABLE.npy METHOD SLICES DIMS THRESHOLD
    peers.py csv TABLE.csv loadtxt|pyarrow THRESHOLD
"""

import json
import resource
import sys
import time

import numpy as np

sys.dont_write_bytecode = True
from methods import learned_filters, threshold_filter


def in_memory(path, method, slices, dims, threshold):
    table = np.load(path)
    x, y = np.ascontiguousarray(table[:, :-1]), table[:, -1].copy()
    slices, dims = int(slices), int(dims)
    if method == "threshold":
        run = lambda: threshold_filter(x, y, float(threshold), dims)
    elif method == "learned":
        run = lambda: learned_filters(x, y, slices, dims)
    else:
        from statsmodels.regression import dimred

        # With no number of slices, statsmodels keeps its own default.
        sized = {"slice_n": len(y) // slices} if slices else {}
        fit = {
            "sir": lambda: dimred.SIR(y, x).fit(**sized),
            "save": lambda: dimred.SAVE(y, x).fit(**sized),
            "phd": lambda: dimred.PHD(y, x).fit(resid=True),
        }[method]
        run = lambda: np.real(fit().params[:, :dims].T)
    seconds = []
    for _ in range(3):
        started = time.perf_counter()
        directions = run()
        seconds.append(time.perf_counter() - started)
    return {"seconds": min(seconds), "directions": directions.tolist()}


def from_csv(path, reader, threshold):
    if reader == "loadtxt":
        table = np.loadtxt(path, delimiter=",", skiprows=1)
    else:
        from pyarrow import csv

        columns = csv.read_csv(path, csv.ReadOptions(use_threads=False)).columns
        table = np.array([column.to_numpy() for column in columns]).T
    directions = threshold_filter(table[:, :-1], table[:, -1], float(threshold), 1)
    return {"megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6, "directions": directions.tolist()}


print(json.dumps({"memory": in_memory, "csv": from_csv}[sys.argv[1]](*sys.argv[2:])))
