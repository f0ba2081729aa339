"""The spectral methods as a NumPy or statsmodels user would write them. Prints one line of JSON.

    peers.py memory TABLE.npy METHOD SLICES DIMS THRESHOLD
    peers.py csv TABLE.csv loadtxt|pyarrow THRESHOLD
"""

import json
import resource
import sys
import time

import numpy as np


def whitener(covariance):
    return np.linalg.inv(np.linalg.cholesky(covariance))


def top(matrix, count):
    if len(matrix) <= 200:
        return np.linalg.eigh(matrix)[1][:, ::-1][:, :count].T
    from scipy.sparse.linalg import eigsh

    return eigsh(matrix, count, which="LA", tol=1e-6)[1][:, ::-1].T


def threshold_filter(x, y, threshold, dims):
    x = x - x.mean(axis=0)
    white = whitener(x.T @ x / len(x))
    kept = x[np.abs(y) >= threshold]
    return top(white @ (kept.T @ kept) @ white.T, dims) @ white


def learned_filters(x, y, slices, dims):
    """The same slices, and the same alternation between filter and eigenvector, with no choice of dimension."""
    size = x.shape[1]
    means, within, lines = [], [], []
    for rows in np.array_split(np.argsort(y), slices):
        part, response = x[rows], y[rows] - y[rows].mean()
        means.append(part.mean(axis=0))
        part -= means[-1]
        within.append(part.T @ part / len(rows))
        lines.append(response @ part / np.sqrt(len(rows) * (response @ response)))
    white = whitener(np.mean(within, axis=0) + np.cov(np.transpose(means), bias=True))
    within = np.array([white @ (c - np.outer(line, line)) @ white.T for c, line in zip(within, lines)])
    free, found = np.eye(size), []
    for _ in range(dims):
        excess = (free - within).reshape(-1, size)
        direction = top(excess.T @ excess, 1)[0]
        for _ in range(4):
            weights = 1 / (within @ direction @ direction)
            direction = top(weights.sum() * free - np.tensordot(weights, within, 1), 1)[0]
        images = within @ direction
        within -= images[:, :, None] * (images / (images @ direction)[:, None])[:, None, :]
        free -= np.outer(direction, direction)
        found.append(direction)
    return np.array(found) @ white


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
