"""A released import path; the code is in `infogap.derive.laws.family`."""

from infogap.derive.laws.family import *  # noqa: F403
