"""A table of tails beside a plain python-flint loop that prints the same values, in CPU time."""

import tempfile
import time
from decimal import Decimal
from pathlib import Path

import numpy as np
from flint import arb, ctx

import infogap as ig

ROWS = 3_000
ROUNDS = 5
GUARD_BITS = 50  # as many as infogap starts with


def normal_tails():
    root = arb(2).sqrt()
    return lambda x: ((-x / root).erfc() / 2, (x / root).erfc() / 2)


def gamma_tails():
    shape = arb(2.5)
    return lambda x: (x.gamma_lower(shape, regularized=1), x.gamma_upper(shape, regularized=1))


def logistic_tails():
    return lambda x: (1 / (1 + (-x).exp()), 1 / (1 + x.exp()))


# The ends are whole numbers, so that the loop can make the same points.
CASES = [
    ("normal(0, 1)", normal_tails, -10, 30),
    ("gamma(2.5, 1)", gamma_tails, 1, 60),
    ("logistic(0, 1)", logistic_tails, -10, 30),
]


def with_flint(path, make_tails, first, last, digits):
    bits = int(digits * np.log2(10))
    with ctx.workprec(bits + GUARD_BITS), path.open("w") as file:
        tails = make_tails()
        file.write("x,cdf,sf\n")
        for index in range(ROWS):
            x = (first * (ROWS - 1) + (last - first) * index) / (ROWS - 1)
            cdf, sf = tails(arb(x))
            if sf.rel_accuracy_bits() < bits + 20:  # Arb's upper gamma function can lose all the guard bits
                with ctx.workprec(2 * ctx.prec):
                    cdf, sf = make_tails()(arb(x))
            file.write(f"{x!r},{cdf.str(digits, radius=False)},{sf.str(digits, radius=False)}\n")


def with_infogap(path, law, first, last, digits, is_resumable):
    table = ig.table(law, at=f"{first}:{last}:{ROWS}", digits=digits, columns="x,cdf,sf")
    if is_resumable:
        table.write(path)
    else:
        with path.open("w") as file:
            table.write(file)


def seconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def numbers(path):
    return [Decimal(cell) for line in path.read_text().splitlines()[1:] for cell in line.split(",")]


def compare(folder, law, make_tails, first, last, digits):
    peer, streamed, resumable = paths = [folder / f"{name}.csv" for name in "abc"]
    rounds = [
        (
            seconds(with_flint, peer, make_tails, first, last, digits),
            seconds(with_infogap, streamed, law, first, last, digits, False),
            seconds(with_infogap, resumable, law, first, last, digits, True),
        )
        for _ in range(ROUNDS)
    ]
    theirs, *ours = map(numbers, paths)
    assert ours == [theirs, theirs], "the two must print the same numbers"
    each = np.median(rounds, axis=0) / ROWS * 1e6
    print(
        f"{law}, {digits} digits: the loop {each[0]:.1f} µs a row; "
        f"infogap to a stream {each[1]:.1f} µs, {each[0] / each[1]:.2f} of its rate; "
        f"to a resumable file {each[2]:.1f} µs, {each[0] / each[2]:.2f}"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        for case in CASES:
            for digits in (15, 30, 100):
                compare(Path(name), *case, digits)
