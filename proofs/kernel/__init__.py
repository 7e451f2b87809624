"""The audit once more, for Coq's kernel: its statements, the project that proves them, and the gate."""
