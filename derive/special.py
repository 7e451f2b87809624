"""A released import path; the code is in `infogap.core.language.atoms`."""

from infogap.core.language.atoms import *  # noqa: F403
