"""Saves a CSV in every format, and times the usual Python reader of each. Usage: formats.py TABLE.csv"""
import json
import sys
import timeit

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet

pa.set_cpu_count(1)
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
}
print(json.dumps({
    ending: {"name": name, "seconds": min(timeit.repeat(lambda: read(f"{stem}.{ending}"), number=1, repeat=3))}
    for ending, (name, read) in readers.items()
}))
