import pytest

from infogap.proofs.audit import verify


@pytest.fixture(scope="session")
def audit():
    return verify()
