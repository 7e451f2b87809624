"""Get certified values, and use them to measure the error of scipy.stats in a far tail."""

import csv

from scipy import stats

import infogap as ig

best = ig.Problem("normal(0, 1)", "normal(2, 1)", prior=0.8).robust(0.07, digits=32)
print("The most robust threshold is", best.threshold, "and certified is", best.certified)

ig.table("gamma(k, 1)", vary={"k": [3, 30]}, at="1:1000:4:log", digits=30).write("gamma.csv")

with open("scipy.csv", "w", newline="") as file:
    rows = [(k, x, stats.gamma.logsf(x, k)) for k in (3, 30) for x in (10, 100, 800)]
    csv.writer(file).writerows([("k", "x", "logsf"), *rows])

report = ig.check("scipy.csv", "gamma(k, 1)", digits=12)
print(report)
for one in report.worst(3):
    print(f"  k = {one.inputs['k']}, x = {one.inputs['x']}: {one.value} for {one.truth}")
