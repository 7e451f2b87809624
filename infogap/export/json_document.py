"""The formulas as JSON."""

import json
from typing import Any

from infogap.core.language.printing import sympy_text
from infogap.derive.paper.explicit import NAMES, THRESHOLDS
from infogap.export.derivation import Derivation
from infogap.export.latex import latex, stand_in_displays
from infogap.export.stand_in_forms import ApproximationForm, StandIn, all_symbols, found_stand_ins


def render(derivation: Derivation) -> str:
    trend, found = derivation.trend, found_stand_ins(derivation)
    asked = {name: _stand_in(found[name]) if name in found else None for name in derivation.stand_ins.names}
    document = {
        "formulas": {name: _formula(derivation, name) for name in NAMES} | asked,
        "not_found": {name: reason for name in NAMES if (reason := derivation.why_none(name))}
        | derivation.stand_ins.reasons,
        "equations": {
            name: [
                {part: _text(value) for part, value in vars(own).items()}
                for own in derivation.equations(name)
            ]
            for name in THRESHOLDS
        },
        "likelihood_ratio": {
            "monotone": trend.verdict,
            "rises_when": None if trend.verdict in ("undecided", "weakly") else _text(trend.rises),
            "never_falls_when": _text(trend.never_falls),
            "conditions_are": "exact" if trend.is_exact else "sufficient",
        },
        "symbols": [symbol.name for symbol in all_symbols(derivation)],
        "renamed": dict(derivation.renamed),
    }
    return json.dumps(document, indent=2) + "\n"


def _formula(derivation: Derivation, name: str) -> dict[str, str] | None:
    formula = derivation.formula(name)
    if formula is None:
        return None
    found = {"sympy": sympy_text(formula), "latex": latex(formula), "valid_when": derivation.valid_when(name)}
    found["status"] = derivation.status(name)
    return found | {"condition": sympy_text(derivation.condition(name))} if name in THRESHOLDS else found


def _stand_in(form: StandIn) -> dict[str, Any]:
    found: dict[str, Any] = {
        "sympy": form.sympy,
        "latex": "\\begin{gathered}" + " \\\\ ".join(stand_in_displays(form)) + "\\end{gathered}",
        "valid_when": form.valid_when,
        "status": form.status,
    }
    if isinstance(form, ApproximationForm):
        return found | {"error_bound": form.error_bound, "gaps": form.gaps}
    return found | {"order": form.series.order}


def _text(formula: Any) -> str | None:
    return None if formula is None else sympy_text(formula)
