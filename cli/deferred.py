"""Loads only the parts of an SDK that are used. Anthropic's alone would import nearly 4,000 modules for one request."""

import ast
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from types import ModuleType

SDKS = ("anthropic", "langgraph_sdk")
"""Beyond its imports, the `__init__.py` of each does nothing that a review needs."""
FAMILIES = (*SDKS, "langsmith")
"""Their other packages are deferred only if they hold nothing but imports."""


def defer_sdks() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.partition(".")[0] in FAMILIES else None
        if spec and spec.submodule_search_locations and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


class _Loader(SourceFileLoader):
    """Imports what a package re-exports at first use. Any other name runs the package's own `__init__.py`."""

    def exec_module(self, module: ModuleType) -> None:
        statements, run = ast.parse(self.get_data(self.path)).body, super().exec_module
        if self.name not in SDKS and not all(map(_only_exports, statements)):
            return run(module)
        homes = {
            alias.asname or alias.name: ("." * each.level + each.module, alias.name)
            for each in statements
            if isinstance(each, ast.ImportFrom) and each.module
            for alias in each.names
        }

        def look_up(name: str) -> object:
            if name in homes:
                home, original = homes[name]
                setattr(module, name, getattr(import_module(home, self.name), original))
            elif name.startswith("_") and name != "__all__":
                raise AttributeError(name)
            elif find_spec(f"{self.name}.{name}"):
                return import_module(f"{self.name}.{name}")
            else:
                del vars(module)["__getattr__"]
                run(module)
            return getattr(module, name)

        vars(module)["__getattr__"] = look_up
        return None


def _only_exports(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) or ast.unparse(statement).startswith("__all__ = ")
