"""A released import path; the code is in `infogap.core.balls.compiler`."""

from infogap.core.balls.compiler import *  # noqa: F403
