"""Certified cuts on counts. Those on samples are in fitting.py."""

import time

import infogap as ig

ig.Problem("poisson(1)", "poisson(2)", 0.7).robust(0.15)  # so that imports are not timed
for pair in (("poisson(3)", "poisson(8)"), ("poisson(1e9)", "poisson(1.00005e9)")):
    start = time.process_time()
    problem = ig.Problem(*pair, 0.7)
    problem.robust((problem.bayes().error + problem.limiting().error) / 2)
    print(f"{' against '.join(pair):42} {time.process_time() - start:7.3f} s")
