"""What the sources `root` and `parquet` share: counting files, and reading pieces ahead."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from weft._arrow import Paths, Wanted, wanted_fields
from weft._errors import ConfigError, Error, JobError

# Reads some events of a file, and gives them as one or more Arrow arrays of records.
Task = Callable[[], list[Any]]
_T = TypeVar("_T")
_MOST_READERS = 16
_MOST_AHEAD = 24  # tasks, which bounds the memory


def _readers_for(threads: int) -> int:
    """One core in four is left for the modules. Batches end in order, so one that waits for a core
    holds up all later ones, and soon the readers too."""
    return min(threads - threads // 4, _MOST_READERS)


def stamp_of(path: str) -> tuple[int, int, int]:
    facts = os.stat(path)
    return facts.st_ino, facts.st_size, facts.st_mtime_ns


class FileSource(ABC):
    def __init__(self, files: Sequence[str]) -> None:
        if not files:
            raise ConfigError("'files' is empty")
        self.files = [os.path.abspath(path) for path in files]
        self._stamps = {path: stamp_of(path) for path in self.files}
        self._counts: list[int] = []

    @abstractmethod
    def schema_of(self, path: str) -> Any:
        """Arrow's types of all columns."""

    @abstractmethod
    def count_of(self, path: str) -> int:
        """Several threads call this at once."""

    @abstractmethod
    def tasks_of(self, path: str, wanted: Wanted, first: int, most: int) -> list[Task]:
        """For the file's events from `first` on, in order. Each has about `most` or fewer."""

    def schema(self) -> Any:
        return self._on_file(self.files[0], self.schema_of, self.files[0])

    def count(self, threads: int) -> int:
        if not self._counts:
            with ThreadPoolExecutor(_readers_for(threads), "weft source") as pool:
                self._counts = [*pool.map(lambda p: self._on_file(p, self.count_of, p), self.files)]
        return sum(self._counts)

    def pieces(self, paths: Paths, first: int, threads: int) -> Iterator[tuple[bytes, Any]]:
        readers = _readers_for(threads)
        pool = ThreadPoolExecutor(readers, "weft source")
        most_ahead = min(2 * readers, _MOST_AHEAD)  # the others go on while the oldest is slow
        ahead: deque[tuple[bytes, Future[list[Any]]]] = deque()

        def oldest() -> list[tuple[bytes, Any]]:
            origin, arrays = ahead.popleft()
            return [(origin, array) for array in arrays.result()]

        try:
            most = 1 + (self.count(threads) - first) // (4 * readers)  # so that all have work
            for path, task in self._tasks(wanted_fields(paths), first, most):
                ahead.append((os.fsencode(path), pool.submit(self._on_file, path, task)))
                if len(ahead) == most_ahead:
                    yield from oldest()
            while ahead:
                yield from oldest()
        finally:
            pool.shutdown(cancel_futures=True)

    def _tasks(self, wanted: Wanted, first: int, most: int) -> Iterator[tuple[str, Task]]:
        for path, count in zip(self.files, self._counts, strict=True):
            if first < count:
                tasks = self._on_file(path, self.tasks_of, path, wanted, first, most)
                yield from ((path, task) for task in tasks)
            first = max(first - count, 0)

    def _on_file(self, path: str, action: Callable[..., _T], *arguments: object) -> _T:
        """Names the file in a failure, and sees to it that the file is still the same."""
        try:
            result = action(*arguments)
        except Error as error:
            raise type(error)(f"{path}: {error}") from None
        except Exception as error:
            self._check_unchanged(path)
            raise JobError(f"{path}: cannot read it: {' '.join(str(error).split())}") from error
        self._check_unchanged(path)
        return result

    def _check_unchanged(self, path: str) -> None:
        try:
            stamp = stamp_of(path)
        except OSError as error:
            raise JobError(f"{path}: cannot read it: {error.strerror}") from error
        if stamp != self._stamps[path]:
            raise JobError(f"{path}: it has changed since the job began")
