"""The one function that the page's worker calls.

A request is JSON with an `op`. The reply is JSON with one of: `result`; `error`, a message for
the user, with `refused` since asking again would not help; `progress`, when the same request must
be sent again; or `need`, the key of bytes that must first be sent with the op `supply`. All that is
kept here is a cache. A result's `chips` cross once each, and `order` then lists their indexes.
"""

import json
from collections.abc import Callable
from importlib import import_module
from itertools import count
from typing import Any

from bpelab.errors import BpeLabError
from bpelab.web import jobs, libraries
from bpelab.web.jobs import Request

Op = Callable[[Request], Any]

# Each op is the function of that name. Its module is imported on first use, for a quick start.
_OPS = {
    "tokenize": "tokens summary ids inspect letters",
    "train": "step merge_table side_by_side textbook_source",
    "files": "read_text identify save",
    "tokenize_panels": "pipeline decode vocabulary chat_template chat",
    "compare": "split diverge languages language swap fit stop",
    "compare_audit": "audit audit_export vocabulary_size",
    "homework": "check exercise",
}
_MODULES = {op: module for module, ops in _OPS.items() for op in ops.split()}


def _perform(request: Request) -> Any:
    op = request["op"]
    return getattr(import_module(f"bpelab.web.{_MODULES[op]}"), op)(request)


def handle(request: str, data: bytes | None = None, perform: Op = _perform) -> str:
    reply = answer(json.loads(request), data, perform)
    return json.dumps(_with_chips_once(reply), separators=(",", ":"))


def _with_chips_once(reply: dict[str, Any]) -> dict[str, Any]:
    """A text's tokens repeat, and their JSON would cost more than encoding them did."""
    result = reply.get("result")
    if not isinstance(result, dict) or "chips" not in result:
        return reply
    identities = list(map(id, result["chips"]))
    distinct = dict(zip(identities, result["chips"], strict=True))
    places = dict(zip(distinct, count()))
    order = list(map(places.__getitem__, identities))
    return {"result": result | {"chips": list(distinct.values())}, "order": order}


def answer(request: Request, data: bytes | None = None, perform: Op = _perform) -> dict[str, Any]:
    if request["op"] == "supply":
        keep = libraries.install if request["key"] in libraries.KEYS.values() else jobs.supply
        keep(request["key"], bytes(data or b""))
        return {"result": True}
    jobs.start_slice()
    try:
        return {"result": perform(request)}
    except jobs.NeedsBytes as need:
        return {"need": need.key}
    except ModuleNotFoundError as missing:
        return {"need": libraries.key_of(missing)}
    except jobs.Unfinished as unfinished:
        return {"progress": unfinished.progress}
    except BpeLabError as error:
        return {"error": str(error), "refused": True}
