"""A released import path; the code is in `infogap.derive.laws.standard`."""

from infogap.derive.laws.standard import *  # noqa: F403
