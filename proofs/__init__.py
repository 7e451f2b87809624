"""Claims, the checker that decides them, and the paper as printed."""
