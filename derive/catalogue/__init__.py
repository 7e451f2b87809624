"""The named families, grouped by their support."""

from infogap.derive.catalogue import bounded, half_line, real_line
from infogap.derive.family import Family

FAMILIES: dict[str, Family] = {
    item.name: item
    for module in (real_line, half_line, bounded)
    for item in vars(module).values()
    if isinstance(item, Family)
}
