"""Saves a CSV in every format, and times Python's way to each feature that it has. Usage: peers.py TABLE.csv WIDTH

The same table must lie beside it as .xlsx. A learner's time includes reading the CSV.
"""
import json
import sys
import timeit
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet
from sklearn.neural_network import MLPRegressor
from statsmodels.regression import dimred

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[1] / "spectral"))
from methods import learned_filters

pa.set_cpu_count(1)
warnings.simplefilter("ignore")
width = int(sys.argv[2])
stem = sys.argv[1].removesuffix(".csv")
table = pd.read_csv(f"{stem}.csv")
table.to_csv(f"{stem}.csv.gz", index=False, compression={"method": "gzip", "compresslevel": 1})
table.to_parquet(f"{stem}.parquet")
table.to_json(f"{stem}.json", orient="records")
table.to_json(f"{stem}.jsonl", orient="records", lines=True)
np.save(f"{stem}.npy", np.ascontiguousarray(table))
np.savez(f"{stem}.npz", x=table.values[:, :-1], y=table.values[:, -1])

readers = {
    "csv": ("pyarrow", pyarrow.csv.read_csv),
    "csv.gz": ("pyarrow", pyarrow.csv.read_csv),
    "parquet": ("pyarrow", pyarrow.parquet.read_table),
    "json": ("pandas", pd.read_json),
    "jsonl": ("pyarrow", pyarrow.json.read_json),
    "npy": ("NumPy", np.load),
    "npz": ("NumPy", lambda path: dict(np.load(path))),
    "xlsx": ("pandas, calamine", lambda path: pd.read_excel(path, engine="calamine")),
}
learners = {
    "fit sir": ("statsmodels", lambda x, y: dimred.SIR(y, x).fit()),
    "fit save": ("statsmodels", lambda x, y: dimred.SAVE(y, x).fit()),
    "fit directional": ("statsmodels, SAVE", lambda x, y: dimred.SAVE(y, x).fit()),
    "fit phd": ("statsmodels", lambda x, y: dimred.PHD(y, x).fit(resid=True)),
    "fit filtered-pca": ("NumPy, told k", lambda x, y: learned_filters(x, y, 10, width)),
    "recover auto": ("Adam, 4x width", lambda x, y: MLPRegressor(hidden_layer_sizes=(4 * width,), random_state=0).fit(x, y)),
}


def measured(name, work):
    return {"name": name, "seconds": min(timeit.repeat(work, number=1, repeat=3))}


def learn(learner):
    *inputs, y = (column.to_numpy() for column in pyarrow.csv.read_csv(f"{stem}.csv").columns)
    learner(np.array(inputs).T, y)


print(json.dumps({
    "readers": {ending: measured(name, lambda: read(f"{stem}.{ending}")) for ending, (name, read) in readers.items()},
    "learners": {feature: measured(name, lambda: learn(learner)) for feature, (name, learner) in learners.items()},
}))
