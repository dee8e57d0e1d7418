"""The `weft` command, with the sources `root` and `parquet` and with plugins in Python."""

import os
import sys
import traceback

from weft import _core
from weft._errors import Failures
from weft._extension import Extension


def main() -> int:
    """Does what the command line says, and returns the exit status."""
    failures = Failures()
    status = _core.command(Extension(failures), (b"weft", *map(os.fsencode, sys.argv[1:])))
    if status and (cause := failures.last_of_user()):
        traceback.print_exception(cause)
    return status


if __name__ == "__main__":
    sys.exit(main())
