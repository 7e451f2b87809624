"""The named families, grouped by their support. A declaration runs only when its family is first used."""

from infogap.derive.laws import bounded, counts, extremes, half_line, lifetimes, real_line
from infogap.derive.laws.family import Family

_DECLARED = {
    item.name: item
    for module in (real_line, half_line, lifetimes, bounded, extremes)
    for item in vars(module).values()
    if isinstance(item, Family)
}

# Each family once, in order of name.
CATALOGUE: tuple[Family, ...] = tuple(_DECLARED[name] for name in sorted(_DECLARED))
# By every name that the grammar accepts, synonyms included.
FAMILIES: dict[str, Family] = {name: item for item in CATALOGUE for name in (item.name, *item.synonyms)}

# The families on whole numbers are kept apart, for whatever needs a density runs through those above.
COUNTS: tuple[Family, ...] = tuple(
    item for _, item in sorted(vars(counts).items()) if isinstance(item, Family)
)
ALL_FAMILIES = FAMILIES | {name: item for item in COUNTS for name in (item.name, *item.synonyms)}
