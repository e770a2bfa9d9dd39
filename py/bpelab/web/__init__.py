"""The one function that the page's worker calls.

A request is JSON with an `op`, and `protocol` has their types. All that is kept here is a cache.
A result's `chips` cross once each, and `order` then lists their indexes.
"""

import json
from collections.abc import Mapping
from itertools import count
from typing import Literal, NotRequired, TypeAlias, TypedDict, final

from bpelab.errors import BpeLabError
from bpelab.web import jobs, libraries, protocol

libraries.watch_imports()


@final
class Success(TypedDict):
    result: object
    order: NotRequired[list[int]]


@final
class Refusal(TypedDict):
    """The input is at fault, so asking again would not help. `error` is for the user."""

    error: str
    refused: Literal[True]


@final
class InProgress(TypedDict):
    """The same request must be sent again."""

    progress: jobs.Progress


@final
class Need(TypedDict):
    """The bytes of this key must first be sent, with the op `supply`."""

    need: str


Envelope: TypeAlias = Success | Refusal | InProgress | Need


def _perform(request: Mapping[str, object]) -> object:
    op = str(request["op"])
    if op in protocol.OPS["student"]:
        raise ValueError("A student's code runs only in a worker of its own.")
    return protocol.function_of(op)(request)


def handle(request: str, data: bytes | None = None, perform: protocol.Perform = _perform) -> str:
    asked = json.loads(request)
    if "carries" in asked:  # The page knows that a new text is needed, and saves a round trip.
        jobs.supply(asked.pop("carries"), bytes(data or b""))
    reply = answer(asked, data, perform)
    return json.dumps(_with_chips_once(reply), separators=(",", ":"))


def _with_chips_once(reply: Envelope) -> Envelope:
    """A text's tokens repeat, and their JSON would cost more than encoding them did."""
    result = reply.get("result")
    if not isinstance(result, dict) or "chips" not in result:
        return reply
    identities = list(map(id, result["chips"]))
    distinct = dict(zip(identities, result["chips"], strict=True))
    places = dict(zip(distinct, count()))
    order = list(map(places.__getitem__, identities))
    return {"result": result | {"chips": list(distinct.values())}, "order": order}


def answer(
    request: Mapping[str, object], data: bytes | None = None, perform: protocol.Perform = _perform
) -> Envelope:
    if request["op"] == "supply":
        key = str(request["key"])
        keep = libraries.install if key in libraries.EVERY_KEY else jobs.supply
        keep(key, bytes(data or b""))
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
