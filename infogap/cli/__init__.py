"""The `infogap` command. Each command has a module, which imports the heavy packages only when it runs."""

import atexit
import gc
import io
import os
import sys
from textwrap import shorten
from typing import Annotated

import typer

from infogap.cli import check, decide, derive, evaluate, families, fit, plot, prove, solve, table, verify
from infogap.cli.output import complain
from infogap.core.effort import undecided_if_sympy_fails
from infogap.errors import InputError, Undecided
from infogap.version import __version__

_OBJECTS_PER_COLLECTION = 50_000

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

for name, module in {
    "verify": verify,
    "prove": prove,
    "derive": derive,
    "families": families,
    "solve": solve,
    "eval": evaluate,
    "decide": decide,
    "table": table,
    "check": check,
    "fit": fit,
    "plot": plot,
}.items():
    # A goal may start with a minus sign, which would otherwise be read as an option.
    app.command(name, context_settings={"ignore_unknown_options": module is prove})(module.command)


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Proofs, closed forms and certified values for classification under uncertain priors.

    \b
    Example:
      infogap solve "normal(0, 1)" "normal(2, 1)" --prior 0.8 --demand 0.07
    """
    if version or context.invoked_subcommand is None:
        typer.echo(f"infogap {__version__}" if version else context.get_help())
        raise typer.Exit


def main() -> None:
    """Exit with 0 when done, 1 for a failed check, 2 for bad input and 3 for undecided."""
    # Most objects are sympy's own and live to the end, so collecting often, or at exit, only costs time.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # its encoding may lack the paper's Greek letters
            stream.reconfigure(errors="backslashreplace")
    try:
        with undecided_if_sympy_fails():
            status = app(standalone_mode=False)
        sys.stdout.flush()
    except InputError as error:
        status = complain(str(error), 2)
    except Undecided as error:
        status = complain(str(error), 3)
    except typer.TyperException as error:
        status = complain(getattr(error, "format_message", error.__str__)(), 2)
    except (KeyboardInterrupt, typer.Abort):
        status = complain("interrupted", 130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 141
    except OSError as error:
        status = complain(f"{error.filename or 'a file'}: {error.strerror or error}", 2)
    except Exception as error:  # Python's own status would be 1, which here means a refutation
        cause = shorten(f"{type(error).__name__}: {error}", 120, placeholder=" ...")
        status = complain(f"a fault in infogap ({cause}); please report it", 3)
    sys.exit(status or 0)
