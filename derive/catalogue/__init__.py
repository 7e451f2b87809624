"""A released import path; the code is in `infogap.derive.laws.catalogue`."""

from infogap.derive.laws.catalogue import *  # noqa: F403
