"""What the audit says of the paper without proving it: which equations only define, and slips of the pen."""

PAPER = (
    "Keren, Zacksenhouse and Ben-Haim, “Robust Classification under Uncertainty in the Prior Probabilities”"
)
SLIDES = "Williams, “Decision Theory”, Edinburgh, 2010"

DEFINITION = "definition"

# Each numbered equation and proposition, and the claims that cover it.
COVERAGE: dict[str, tuple[str, ...] | str] = {
    **dict.fromkeys(("Eq. 1", "Eq. 2", "Eq. 3", "Eq. 4"), DEFINITION),
    "Eq. 5": ("eq5", "eq5-edge", "eq5-corrected"),
    "Eq. 6": DEFINITION,
    "Eq. 7": DEFINITION,
    "Eq. 8": ("eq15", "prop3", "prop3-corrected"),
    "Eq. 10": ("eq10-1", "eq10-2", "eq10-2-corrected"),
    "Eq. 11": DEFINITION,
    "Eq. 12": ("eq12", "eq12-mirrored"),
    "Eq. 13": ("eq13", "eq13-mirrored"),
    **{f"Eq. {number}": (f"eq{number}",) for number in range(14, 19)},
    "Prop. 1": ("worst-case", "eq5", "eq5-edge", "eq5-corrected"),
    "Prop. 2": ("prop2", "prop2-corrected"),
    "Prop. 3": ("prop3", "prop3-corrected"),
    "Prop. 4": ("prop4", "prop4-corrected", "prop4-stationary", "prop4-stationary-mirrored"),
}

EDITORIAL = (
    "Section 3 calls a miss (ε2) nine times worse than a false alarm, but then sets λ1 = 0.9.",
    "There is no Eq. 9.",
    "The last range of Appendix B should read θb ≤ θ1 < θ2 < θl.",
    "The heart-failure parameters are not printed, so Figs. 1 to 4 can be redrawn in kind but not in number.",
)
