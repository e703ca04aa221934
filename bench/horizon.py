"""scikit-learn's side of the horizon benchmark: FILE DRAWS. Only the calls to `fit` are timed."""

import csv
import json
import sys
import time
from collections import defaultdict

import numpy as np
import sklearn
from sklearn.linear_model import LogisticRegression

with open(sys.argv[1], newline="") as file:
    rows = list(csv.DictReader(file))
x = np.log2([[float(row["human_minutes"])] for row in rows])
y = np.array([int(row["outcome"]) for row in rows])

nested = defaultdict(lambda: defaultdict(list))
for index, row in enumerate(rows):
    nested[row["family"]][row["task"]].append(index)
# Every family has as many tasks, and every task as many runs.
runs = np.array([list(tasks.values()) for tasks in nested.values()])
families, tasks, repeats = runs.shape
weights = np.full(len(rows), 1 / (repeats * np.sqrt(tasks)))

seconds = 0.0


def p50(chosen):
    global seconds
    data = x[chosen], y[chosen], weights[chosen]
    started = time.perf_counter()
    model = LogisticRegression(C=np.inf).fit(*data)
    seconds += time.perf_counter() - started
    return 2 ** (-model.intercept_[0] / model.coef_[0, 0])


def draw(random):
    family = random.integers(families, size=(families, 1, 1))
    task = random.integers(tasks, size=(families, tasks, 1))
    return runs[family, task, random.integers(repeats, size=runs.shape)].ravel()


random = np.random.default_rng(1)
minutes = p50(runs.ravel())
low, high = np.quantile([p50(draw(random)) for _ in range(int(sys.argv[2]))], [0.025, 0.975])
print(json.dumps({"version": sklearn.__version__, "seconds": seconds, "minutes": minutes, "low": low, "high": high}))
