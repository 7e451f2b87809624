"""Derive the thresholds of two normal classes as formulas, then put numbers into one."""

import sympy as sp

import infogap as ig

forms = ig.Problem("normal(0, 1)", "normal(d, 1)").closed_forms()
for name in ("bayes_threshold", "limiting_threshold"):
    print(f"{name} = {forms[name]}")
    print(f"  valid when: {forms.valid_when[name]}")

print("In LaTeX:", sp.latex(forms.bayes_threshold))
values = {forms.symbols["d"]: 3, forms.symbols["P"]: sp.Rational(4, 5)}
print("At d = 3 and P = 0.8:", forms.bayes_threshold.subs(values).evalf(20))
