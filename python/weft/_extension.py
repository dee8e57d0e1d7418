"""The module types that Python adds to Weft's own."""

from __future__ import annotations

import sys
import types
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from weft import _core
from weft._calls import Instance
from weft._errors import ConfigError, Failures
from weft._modules import Module

if TYPE_CHECKING:
    from weft._arrays import Arrays

_FILES: _core.Parameter = (
    "files",
    "files",
    "files and patterns; the first decides types",
    None,
    False,
)
_TREE: _core.Parameter = (
    "tree",
    "text",
    "its path in each file; else Events, or the only one",
    None,
    True,
)


class _Hooks:
    def __init__(self, failures: Failures, create: Callable[[dict[str, Any]], object]) -> None:
        self.explain, self.create = failures.explain, create


def _root_files(parameters: dict[str, Any]) -> object:
    from weft._root import RootFiles

    return RootFiles(**parameters)


def _parquet_files(parameters: dict[str, Any]) -> object:
    from weft._parquet import ParquetFiles

    return ParquetFiles(**parameters)


class Extension:
    """What C asks for types. It owns the plugins that it gives."""

    def __init__(
        self,
        failures: Failures,
        modules: Mapping[str, Module] | None = None,
        arrays: Arrays | None = None,
    ) -> None:
        self.explain, self._failures = failures.explain, failures
        self._loaded: dict[Path, object] = {}

        def given_arrays(_: object) -> Arrays:
            if arrays is None:
                raise ConfigError("its events were in memory; give them to job.source()")
            return arrays

        root, parquet = _Hooks(failures, _root_files), _Hooks(failures, _parquet_files)
        memory = _Hooks(failures, given_arrays)
        self._sources = _core.make_plugin(
            ("root", "Reads a TTree or an RNTuple.", "source", True, (_FILES, _TREE), root),
            ("parquet", "Reads Parquet files.", "source", True, (_FILES,), parquet),
            ("arrays", "Reads the data given to job.source().", "source", False, (), memory),
        )
        self._functions = self._plugin_of((modules or {}).items())

    def sources(self) -> object:
        return self._sources

    def functions(self) -> object:
        return self._functions

    def load(self, name: str) -> object:
        path = Path(name).resolve()
        if path not in self._loaded:
            self._loaded[path] = self._plugin_of((m.name, m) for m in _modules_in(path))
        return self._loaded[path]

    def _plugin_of(self, modules: Iterable[tuple[str, Module]]) -> object:
        def declare(name: str, module: Module) -> _core.Declaration:
            hooks = _Hooks(self._failures, lambda parameters: Instance(module, parameters))
            return name, module._help, module.kind, module._device, module._fields(), hooks

        return _core.make_plugin(*(declare(*each) for each in modules))


def _modules_in(path: Path) -> list[Module]:
    """Each job runs the file anew, so the code is what the job's fingerprint of it says."""
    try:
        code = path.read_bytes()
    except OSError as error:
        raise ConfigError(f"cannot read it: {error.strerror}") from None
    plugin = types.ModuleType(f"weft_plugin_{path.stem}")
    plugin.__file__ = str(path)
    sys.modules[plugin.__name__] = plugin
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    exec(compile(code, path, "exec", dont_inherit=True), vars(plugin))
    found = [*dict.fromkeys(item for item in vars(plugin).values() if isinstance(item, Module))]
    if not found:
        raise ConfigError("it has no @weft.producer, @weft.filter or @weft.analyzer")
    return found
