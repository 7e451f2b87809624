import random

from flint import arb

from infogap.core.balls.precision import working
from infogap.core.balls.values import rounded, rounded_text


def test_the_quick_text_is_that_of_the_value_or_none():
    draw, quick = random.Random(0), 0
    tails = ["", "5", "4" + "9" * 9, "4" + "9" * 20, "5" + "0" * 9 + "1", "9" * 20, "0" * 20, "7312", "2"]
    with working(200):
        for _ in range(5_000):
            head = draw.choice(["1", "99", "999", "100", str(draw.randrange(1, 10**6))])
            middle = arb(
                f"{draw.choice('+-')}{head}.{draw.choice(tails)}e{draw.choice([0, -3, -9, 4, 10**30])}"
            )
            ball = middle * arb(1, draw.choice([0, 1e-40, 1e-14, 1e-9, 1e-5, 0.1, 2]))
            if (text := rounded_text(ball, len(head))) is not None:
                value = rounded(ball, len(head))
                assert value is not None and text == value.text, ball
                quick += 1
    assert quick > 500
    assert [rounded_text(ball, 3) for ball in (arb(0), arb.nan(), arb.pos_inf())] == [None] * 3
