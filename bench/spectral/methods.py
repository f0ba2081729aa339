"""Filtered PCA as a NumPy user would write it."""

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
