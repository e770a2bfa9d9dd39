"""The Chat panel's requests."""

from typing import TypedDict

from bpelab.errors import BpeLabError
from bpelab.explain.chat import estimate
from bpelab.explain.chat.costs import ChatRow, Costs, some_of
from bpelab.explain.display.chips import Chip
from bpelab.formats import catalog
from bpelab.inputs import chat_request
from bpelab.web import jobs, loaded
from bpelab.web.jobs import JobCache
from bpelab.web.protocol import ChatRequest, TokenizerDescription, TokenizerRequest
from bpelab.work import Work

_requests: JobCache[chat_request.Request] = JobCache("Reading the request", capacity=1)
_costs: JobCache[Costs] = JobCache("Counting the chat", capacity=1)


class ChatTemplate(TypedDict):
    source: str | None  # Many tokenizers have no template.
    estimated: bool  # A published rule stands in for the template.
    hub: str  # If this is not empty, it is a model on the Hub that has the template.


class ChatTokens(TypedDict):
    total: int
    overhead: int
    rows: list[ChatRow]
    warnings: list[str]
    notes: list[str]
    rewound: bool
    chips: list[Chip]  # These are the first tokens. An estimate has none.
    pasted: int | None  # The text of the message with this index is itself a request.


class ChatPrompt(TypedDict):
    text: str
    ids: list[int]


def chat_template(request: TokenizerRequest) -> ChatTemplate:
    template = loaded.find(request["tokenizer"]).timeline.tokenizer.chat
    name = _bundled_name(request["tokenizer"])
    entry = catalog.find(name)
    return {
        "source": template.source if template else None,
        "estimated": name in estimate.PER_TOOL,
        "hub": entry.template_on_hub if entry else "",
    }


def chat(request: ChatRequest) -> ChatTokens:
    chosen, position = loaded.at_position(request)
    read, costs = _read(request), _costs_of(request)
    warnings = list(costs.warnings)
    if read.uncounted:
        warnings.insert(0, f"Not counted: {some_of(read.uncounted)}.")
    roles = dict.fromkeys(message["role"] for message in read.messages)
    if unusual := [f"“{role[:30]}”" for role in roles if role not in chat_request.ROLES]:
        warnings.append(
            f"OpenAI’s requests have no role {some_of(unusual)}. It is taken as typed, "
            "so check its spelling."
        )
    named = catalog.find(read.model)
    if named and _bundled_name(request["tokenizer"]) not in ("", named.name):
        warnings.append(
            f"The request is for {read.model}, but this count is for {chosen.title}. "
            f"Choose {named.title} as the tokenizer."
        )
    pasted = (at for at, message in enumerate(read.messages) if _holds_request(message))
    return {
        "total": sum(row["tokens"] for row in costs.rows),
        "overhead": costs.overhead,
        "rows": costs.rows,
        "warnings": warnings,
        "notes": costs.notes,
        "rewound": position < chosen.timeline.total,
        "chips": costs.chips,
        "pasted": next(pasted, None),
    }


def chat_prompt(request: ChatRequest) -> ChatPrompt:
    costs = _costs_of(request)
    return {"text": costs.prompt, "ids": costs.ids}


def _bundled_name(tokenizer: TokenizerDescription) -> str:
    entry = catalog.find(tokenizer["name"]) if "name" in tokenizer else None
    return entry.name if entry else ""


def _read(request: ChatRequest) -> chat_request.Request:
    body = request["body"]
    return _requests.get(body, lambda: chat_request.read(jobs.text_of(body)))


def _costs_of(request: ChatRequest) -> Costs:
    chosen, position = loaded.at_position(request)
    timeline, name = chosen.timeline, _bundled_name(request["tokenizer"])

    def count() -> Work[Costs]:
        if name in estimate.PER_TOOL:
            tokenizer = timeline.at(position)
            return estimate.count(name, lambda text: len(tokenizer.encode(text)), _read(request))
        if timeline.tokenizer.chat is None:
            raise BpeLabError(f"{chosen.title} has no chat template. Choose another tokenizer.")
        from bpelab.explain.chat import exact  # The page downloads Jinja only for a template.

        reply = request.get("reply", False)
        return exact.count(timeline, position, timeline.tokenizer.chat, _read(request), reply)

    return _costs.work_on([jobs.fields(request, "tokenizer", "body", "reply"), position], count)


def _holds_request(message: chat_request.JsonObject) -> bool:
    text = "".join(chat_request.texts_of(message))
    if "role" not in text or "content" not in text:
        return False
    try:
        chat_request.read(text)
    except BpeLabError:
        return False
    return True
