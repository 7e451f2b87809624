"""Check the paper's Eq. 5 and Proposition 4. `ig.verify()` with no names checks every claim."""

import infogap as ig

audit = ig.verify("eq5", "eq5-edge", "prop4")
for claim in audit:
    print(f"{claim.id}: {claim.verdict}. {claim.title}")
    for correction in claim.corrections:
        print(f"  corrected as {correction}: {audit[correction].verdict}")
