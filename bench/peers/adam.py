"""A wide network trained by Adam: python adam.py TRAIN.csv TEST.csv prints its R² on the second table."""

import sys
import warnings

import numpy as np
from sklearn.neural_network import MLPRegressor

warnings.simplefilter("ignore")
train, test = (np.loadtxt(path, delimiter=",") for path in sys.argv[1:])
centre, unit = train[:, -1].mean(), train[:, -1].std()
network = MLPRegressor(
    hidden_layer_sizes=(128,), learning_rate_init=0.01, batch_size=128, alpha=0.01, n_iter_no_change=200, random_state=0
)
network.fit(train[:, :-1], (train[:, -1] - centre) / unit)
print(network.score(test[:, :-1], (test[:, -1] - centre) / unit))
