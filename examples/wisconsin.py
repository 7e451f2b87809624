"""From a file to a figure: how far may the share of benign tumours drift before a rule fails?

The data are Breast Cancer Wisconsin (Diagnostic), by William H. Wolberg, W. Nick Street and Olvi L.
Mangasarian of the University of Wisconsin, as scikit-learn ships them (`pip install scikit-learn`). See
Street, Wolberg and Mangasarian, "Nuclear feature extraction for breast tumor diagnosis", IS&T/SPIE 1993
International Symposium on Electronic Imaging, volume 1905, pages 861-870.

The weights and the demand are illustrative. This is a study of a method, and not medical advice.
"""

import csv

from matplotlib.figure import Figure
from sklearn.datasets import load_breast_cancer

import infogap as ig
from infogap import plots

MARKER = "mean radius"
DEMAND = 0.068
RESAMPLES = 200  # take 1,000 for a result to report

data = load_breast_cancer()
radii, diagnoses = data.data[:, list(data.feature_names).index(MARKER)], data.target_names[data.target]
with open("wisconsin.csv", "w", newline="") as file:
    csv.writer(file).writerows([(MARKER, "diagnosis"), *zip(radii, diagnoses, strict=True)])

study = {"value": MARKER, "label": "diagnosis", "class2": "malignant", "demand": DEMAND}
smooth = ig.fit_file("wisconsin.csv", **study)
for ranking in smooth.rankings:
    best = ranking.candidates[0]
    print(f"{ranking.label}: {ranking.size} cases, {best.distribution}, KS distance {best.ks:.3f}")
print(f"The nominal share of benign cases is {float(smooth.prior):.3f}. Each error has the weight 1/2.")
for cutoff in smooth.cutoffs:
    print(
        f"  {cutoff.name:8} threshold {cutoff.threshold:.2f}: "
        f"sensitivity {cutoff.model.sensitivity:.0%} in the model and {cutoff.data.sensitivity:.0%} in the "
        f"data; specificity {cutoff.model.specificity:.0%} and {cutoff.data.specificity:.0%}"
    )
print(smooth.demands[0].answer)

print("\nWith no model, and resampled:")
plain = ig.fit_file("wisconsin.csv", **study, family="empirical", bootstrap=RESAMPLES)
for cutoff in plain.cutoffs:
    low, high = cutoff.threshold_interval
    print(
        f"  {cutoff.name:8} threshold {cutoff.threshold:.2f}, 95% interval {low:.2f} to {high:.2f}: "
        f"error {cutoff.error_on_data:.4f} on the data, and {cutoff.out_of_bag.error:.4f} out of bag"
    )
for warning in (*smooth.warnings, *plain.warnings):
    print(f"Warning: {warning}.")

figure = Figure(figsize=(14, 4.6), layout="constrained")
for draw, ax in zip((plots.histograms, plots.roc, plots.error_by_prior), figure.subplots(1, 3), strict=True):
    draw(smooth, ax)
figure.savefig("wisconsin.png", dpi=100)
