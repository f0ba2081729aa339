"""Peers for the recovery benchmark: python peers.py JOBS.json.

Each job names a peer, a .npy table whose last column is y, the activation and the true width.
Prints a list with each job's seconds, which leave out reading and imports, and its neurons.
"""

import json
import sys
import time
import warnings

import numpy as np

sys.dont_write_bytecode = True
STUDENTS = 4


def neurons(weights, biases, outputs):
    return [{"weights": list(map(float, w)), "bias": float(b), "output": float(a)} for w, b, a in zip(weights, biases, outputs)]


def reference(job):
    sys.path.insert(0, job["folder"])
    import recovery

    def run(x, y):
        found = recovery.recover(x, y, job["activation"], job["seed"])
        return neurons(found["W"], found["b"], found["a"])

    return run


def scikit_adam(job):
    from sklearn.neural_network import MLPRegressor

    warnings.simplefilter("ignore")

    def run(x, y):
        model = MLPRegressor(hidden_layer_sizes=(4 * job["width"],), activation=job["activation"], random_state=job["seed"])
        model.fit(x, y)
        return neurons(model.coefs_[0].T, model.intercepts_[0], model.coefs_[1][:, 0])

    return run


def expand_and_cluster(job):
    """After Martinelli, Simsek, Gerstner and Brea (2024), on a small fixed budget, and told the true width."""
    import torch
    from scipy.cluster.hierarchy import fcluster, linkage

    torch.set_num_threads(1)
    torch.manual_seed(job["seed"])
    # The first optimiser that is built loads more of PyTorch.
    torch.optim.Adam([torch.zeros(1, requires_grad=True)])
    activation = getattr(torch, job["activation"])
    is_relu = job["activation"] == "relu"

    def loss(net, x, y, lasso):
        inner, outputs, affine = net
        error = (activation(x @ inner.T) @ outputs + x @ affine - y).square().mean()
        return error + lasso * (inner.square().sum() + outputs.square().sum()) if lasso else error

    def polish(net, x, y, lasso):
        optimiser = torch.optim.LBFGS(
            net, max_iter=300, history_size=20, tolerance_grad=1e-12, tolerance_change=1e-15, line_search_fn="strong_wolfe"
        )

        def closure():
            optimiser.zero_grad()
            value = loss(net, x, y, lasso)
            value.backward()
            return value

        optimiser.step(closure)

    def student(x, y):
        width, columns = 4 * job["width"], x.shape[1]
        start = [torch.randn(width, columns) / columns**0.5, 0.1 * torch.randn(width), torch.zeros(columns)]
        net = [part.requires_grad_() for part in start]
        optimiser = torch.optim.Adam(net, lr=0.01)
        for _ in range(2000):
            batch = torch.randint(len(y), (512,))
            optimiser.zero_grad()
            loss(net, x[batch], y[batch], 1e-4).backward()
            optimiser.step()
        polish(net, x, y, 1e-4)
        return [part.detach().double().numpy() for part in net]

    def run(x, y):
        unit = y.std()
        inputs, response = torch.tensor(np.c_[x, np.ones(len(x))]), torch.tensor((y - y.mean()) / unit)
        students = [student(inputs.float(), response.float()) for _ in range(STUDENTS)]
        inner, outputs = np.vstack([s[0] for s in students]), np.concatenate([s[1] for s in students])
        lengths = np.linalg.norm(inner, axis=1)
        strengths = np.abs(outputs) * lengths
        alive = strengths > 1e-3 * strengths.max()
        inner, lengths, strengths = inner[alive], lengths[alive], strengths[alive]
        units = inner / lengths[:, None]
        distances = np.clip(1 - np.abs(units @ units.T), 0, None)[np.triu_indices(len(units), 1)]
        labels = fcluster(linkage(distances, "average"), 0.02, "distance") if len(units) > 1 else np.ones(1)
        ranked = sorted(set(labels), key=lambda label: -strengths[labels == label].sum())
        centres = []
        for label in ranked[: job["width"]]:
            members, shares = (units if is_relu else inner)[labels == label], strengths[labels == label]
            centres.append((shares * np.sign(members @ members[shares.argmax()])) @ members / shares.sum())
        centres = torch.tensor(np.array(centres))
        features = torch.cat([activation(inputs @ centres.T), inputs], 1)
        solved = torch.linalg.lstsq(features, response[:, None]).solution[:, 0]
        net = [part.clone().requires_grad_() for part in (centres, solved[: len(centres)], solved[len(centres) :])]
        polish(net, inputs, response, 0)
        inner, outputs = net[0].detach().numpy(), net[1].detach().numpy()
        return neurons(inner[:, :-1], inner[:, -1], unit * outputs)

    return run


def measure(job):
    run = {"reference": reference, "adam": scikit_adam, "cluster": expand_and_cluster}[job["peer"]](job)
    table = np.load(job["table"])
    x, y = np.ascontiguousarray(table[:, :-1]), table[:, -1].copy()
    started = time.perf_counter()
    found = run(x, y)
    return {"seconds": time.perf_counter() - started, "neurons": found}


with open(sys.argv[1], encoding="utf8") as jobs:
    print(json.dumps([measure(job) for job in json.load(jobs)]))
