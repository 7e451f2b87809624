"""The claims of the paper and the slides, with their proofs and counterexamples."""
