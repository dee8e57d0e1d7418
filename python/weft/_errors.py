"""Weft's failures as exceptions, and exceptions as Weft's failures."""

import importlib
import traceback
from collections import deque
from pathlib import Path
from typing import Any


class Error(Exception):
    """The base of Weft's exceptions."""

    __module__ = "weft"


class ConfigError(Error):
    """A mistake in a job. The text has a line for each, which names the code that made it."""

    __module__ = "weft"


class JobError(Error):
    """A job has failed, or a file cannot be read. If Python code failed, that is the cause."""

    __module__ = "weft"
    report: dict[str, Any] | None = None
    """What `Result.report` would have been, if the job had started."""


class MisuseError(Error):
    """A function has returned what it did not declare. That is no event's fault."""


def failure(status: str, message: str) -> Error:
    return ConfigError(message) if status == "WEFT_ERROR_CONFIG" else JobError(message)


def need(module: str, extra: str) -> Any:
    """Imports what an extra provides."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        command = f"pip install 'weft-hep[{extra}]'"
        raise ModuleNotFoundError(f"this needs {error.name}: {command}", name=error.name) from None


_STATUSES: dict[type[BaseException], str] = {
    ConfigError: "WEFT_ERROR_CONFIG",
    ImportError: "WEFT_ERROR_CONFIG",
    MisuseError: "WEFT_ERROR_MISUSE",
    MemoryError: "WEFT_ERROR_MEMORY",
    OSError: "WEFT_ERROR_IO",
    BaseException: "WEFT_ERROR_DATA",
}


def _users_frames(error: BaseException) -> list[traceback.FrameSummary]:
    """Those from the first on that lie outside this package."""
    frames = traceback.extract_tb(error.__traceback__)
    return [frame for frame in frames if Path(frame.filename).parent != Path(__file__).parent]


class Failures:
    """The exceptions that a job's Python code has raised. C keeps only their messages."""

    def __init__(self) -> None:
        self._recent: deque[tuple[str, BaseException]] = deque(maxlen=256)

    def explain(self, error: BaseException) -> tuple[str, bytes]:
        frames, message = _users_frames(error), str(error)
        if not isinstance(error, Error) and (frames or not isinstance(error, ImportError)):
            message = type(error).__name__ + (f": {message}" if message else "")
            own_file = [frame for frame in frames if frame.filename == frames[0].filename]
            message += f" ({own_file[-1].filename}:{own_file[-1].lineno})" if frames else ""
        traceback.clear_frames(error.__traceback__)  # which would keep their batch's memory
        self._recent.append((message, error))
        status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
        return status, message.replace("\0", " ").encode(errors="backslashreplace")

    def last_of_user(self) -> BaseException | None:
        found = [e for _, e in self._recent if _users_frames(e) and not isinstance(e, Error)]
        return found[-1] if found else None

    def with_cause(self, error: Error) -> BaseException:
        """What to raise for a failure. It forgets all, which ends the cycles of references."""
        recent = list(self._recent)
        self._recent.clear()
        for message, cause in recent:
            if isinstance(cause, KeyboardInterrupt):
                return cause
            if message[:200] in str(error):
                error.__cause__ = cause.__cause__ if isinstance(cause, Error) else cause
        return error
