"""The named families, grouped by their support. A declaration runs only when its family is first used."""

from infogap.derive.laws import bounded, extremes, half_line, lifetimes, real_line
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
