"""Writes the types of the engine's requests and replies as TypeScript declarations.

A TypedDict becomes an interface, and an alias that is annotated `TypeAlias` keeps its name.
"""

import inspect
import json
import sys
from collections.abc import Mapping, Sequence
from types import ModuleType, NoneType, UnionType
from typing import Literal, TypeAlias, Union, get_args, get_origin, get_type_hints, is_typeddict

from bpelab.web import Envelope, protocol
from bpelab.web.opening_slider import SliderRecording
from buildsteps.opening import Opening
from buildsteps.workspace import ROOT, BuildError, write_tree

_HEADER = "// The build writes this from py/bpelab/web/protocol.py and the signatures of its ops."
_SCALARS: dict[object, str] = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    NoneType: "null",
    object: "unknown",
}


def write_protocol() -> None:
    write_tree(ROOT / "static/generated", {"protocol.d.ts": protocol_declarations().encode()})


def signatures() -> dict[str, tuple[object, object]]:
    """Each op's request type and reply type."""
    found = {}
    for op in protocol.MODULES:
        request, reply = get_type_hints(protocol.function_of(op)).values()
        found[op] = request, reply
    return found


def protocol_declarations() -> str:
    ops = signatures()  # This imports the modules in which the aliases are then found.
    modules = [module for name, module in sorted(sys.modules.items()) if name.startswith("bpelab.")]
    declarations = Declarations(modules)
    rows = [
        f"  {op}: {{ request: {declarations.of(request)}; reply: {declarations.of(reply)} }};"
        for op, (request, reply) in ops.items()
    ]
    declarations.of(Opening)
    declarations.of(SliderRecording)
    declarations.of(Envelope)
    table = "\n".join(["export interface Ops {", *rows, "}"])
    return "\n\n".join([_HEADER, table, *declarations.texts.values()]) + "\n"


class Declarations:
    """Translates types, and collects in `texts` the declaration of each named one that it meets."""

    def __init__(self, modules: Sequence[ModuleType]) -> None:
        self.texts: dict[str, str] = {}
        self._meanings: dict[str, object] = {}
        self._aliases = {
            getattr(module, name): name
            for module in modules
            for name, annotation in inspect.get_annotations(module).items()
            if annotation is TypeAlias
        }

    def of(self, hint: object) -> str:
        if isinstance(hint, type) and is_typeddict(hint):
            name = hint.__name__
            if self._is_new(name, hint):
                self.texts[name] = self._interface(hint)
        elif hint in self._aliases:
            name = self._aliases[hint]
            if self._is_new(name, hint):
                self.texts[name] = f"export type {name} = {self._spelled_out(hint)};"
        else:
            return self._spelled_out(hint)
        return name

    def _is_new(self, name: str, hint: object) -> bool:
        if name not in self._meanings:
            self._meanings[name] = hint
            return True
        if self._meanings[name] != hint:
            raise BuildError(f"Two types in the protocol are called {name}. Rename one of them.")
        return False

    def _interface(self, typed_dict: type) -> str:
        # The page drops null before it sends a request, so there it may stand for "left out".
        absent = " | null" if typed_dict.__module__ == protocol.__name__ else ""
        fields = []
        for key, hint in get_type_hints(typed_dict).items():
            label = key if key.isidentifier() else json.dumps(key)
            if key in vars(typed_dict)["__optional_keys__"]:
                fields.append(f"  {label}?: {self.of(hint)}{absent};")
            else:
                fields.append(f"  {label}: {self.of(hint)};")
        if not fields:  # An empty interface would accept anything.
            fields.append("  [key: string]: never;")
        lines = [f"export interface {typed_dict.__name__} {{", *fields, "}"]
        if typed_dict.__doc__:
            lines.insert(0, f"/** {' '.join(typed_dict.__doc__.split())} */")
        return "\n".join(lines)

    def _spelled_out(self, hint: object) -> str:
        origin, arguments = get_origin(hint), get_args(hint)
        if hint in _SCALARS:
            return _SCALARS[hint]
        if origin is Literal:
            return " | ".join(map(json.dumps, arguments))
        if origin in (Union, UnionType):
            return self._union(arguments)
        if origin in (list, Sequence) or (origin is tuple and arguments[-1] is ...):
            item = self.of(arguments[0])
            return f"({item})[]" if " | " in item else f"{item}[]"
        if origin is tuple:
            return f"[{', '.join(map(self.of, arguments))}]"
        if origin in (dict, Mapping) and arguments[0] is str:
            return f"Record<string, {self.of(arguments[1])}>"
        raise BuildError(f"The protocol cannot carry {hint}. Use a TypedDict or a type of JSON.")

    def _union(self, members: tuple[object, ...]) -> str:
        """Python flattens a union within a union, so the inner one's name must be found again."""
        for alias in self._aliases:
            inner = set(get_args(alias))
            if get_origin(alias) in (Union, UnionType) and inner < set(members):
                others = [member for member in members if member not in inner]
                return " | ".join(map(self.of, [alias, *others]))
        return " | ".join(map(self.of, members))
