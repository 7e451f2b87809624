"""A released import path; the code is in `infogap.core.language.atoms` and `tails`."""

from infogap.core.language.atoms import *  # noqa: F403
from infogap.core.language.tails import *  # noqa: F403
