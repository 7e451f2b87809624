import json
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings

from infogap import verify
from infogap.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command in this process, which spares each test the import of sympy."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["infogap", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        result = Run(stop.value.code, *capsys.readouterr())
        assert "a fault in infogap" not in result.err
        return result

    return run


@pytest.fixture(scope="session")
def audit():
    return verify()
