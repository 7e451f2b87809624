"""From a file to a figure: how far may the share of benign tumours drift before a rule fails?

The data are Breast Cancer Wisconsin (Diagnostic), by William H. Wolberg, W. Nick Street and Olvi L.
Mangasarian of the University of Wisconsin, as scikit-learn ships them (`pip install scikit-learn`). See
Street, Wolberg and Mangasarian, "Nuclear feature extraction for breast tumor diagnosis", IS&T/SPIE 1993
International Symposium on Electronic Imaging, volume 1905, pages 861-870.

The weights and the demand are illustrative. This is a study of a method, and not medical advice.
"""

import csv

import numpy as np
from matplotlib.figure import Figure
from sklearn.datasets import load_breast_cancer

import infogap as ig
from infogap import plots

MARKER = "mean radius"
DEMAND = 0.068

data = load_breast_cancer()
radii, diagnoses = data.data[:, list(data.feature_names).index(MARKER)], data.target_names[data.target]
with open("wisconsin.csv", "w", newline="") as file:
    csv.writer(file).writerows([(MARKER, "diagnosis"), *zip(radii, diagnoses, strict=True)])

fit = ig.fit_file("wisconsin.csv", value=MARKER, label="diagnosis", class2="malignant")
for ranking in fit.rankings:
    best = ranking.candidates[0]
    print(f"{ranking.label}: {ranking.size} cases, {best.distribution}, KS distance {best.ks:.3f}")

problem = ig.Problem(fit.class1, fit.class2, prior=fit.prior, weights=(0.5, 0.5))
bayes, robust = problem.bayes(), problem.robust(DEMAND, digits=15)
print(f"The nominal share of benign cases is {float(fit.prior):.3f}, and the demand is {DEMAND}.")
for name, threshold in (("Bayes", bayes.threshold), ("Most robust", float(robust.threshold))):
    missed = np.mean(radii[diagnoses == "malignant"] < threshold)
    print(
        f"{name}: threshold {threshold:.2f}, robustness {problem.robustness(DEMAND, threshold):.3f}; "
        f"it misses {missed:.0%} of the malignant cases in the sample"
    )
print(robust)

figure = Figure(figsize=(11, 4), layout="constrained")
left, right = figure.subplots(1, 2)
plots.densities(problem, demand=DEMAND, ax=left).set_xlabel(f"{MARKER} of the nuclei")
for label, line in zip(("benign", "malignant"), left.lines, strict=False):
    left.hist(radii[diagnoses == label], 20, density=True, histtype="step", color=line.get_color(), alpha=0.5)
left.set_ylim(0, 0.28)
plots.envelope(problem, ax=right).axvline(DEMAND, color="grey", linestyle=":")
figure.savefig("wisconsin.png", dpi=150)
