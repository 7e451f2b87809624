"""A released import path; the code is in `infogap.derive.paper.formulas`."""

from infogap.derive.paper.formulas import *  # noqa: F403
