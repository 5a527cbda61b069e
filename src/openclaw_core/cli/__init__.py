"""The `openclaw-core` command."""

import io
import logging
import os
import sys
from collections.abc import Sequence

from ..errors import OpenClawError
from ..plaintext import one_line
from .arguments import parse


def main(argv: Sequence[str] | None = None) -> int:
    sys.stdout = sys.stdout or io.StringIO()  # It is None when the shell has closed it.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = parse(list(sys.argv[1:] if argv is None else argv))
    logger = logging.getLogger("openclaw_core")
    logger.disabled = True  # Each command prints its own diagnostics.
    try:
        status: int = arguments.run(arguments) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # As with `| head`: no one is reading.
        return 0
    except (OpenClawError, OSError) as error:
        print(f"openclaw-core: {one_line(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        logger.disabled = False
