"""Turns a request into a model's prompt.

Templates disagree on what a message looks like. The request is given to the template as
transformers' manual has it. Only if that fails, or loses a message, is it adapted as a server
would adapt it, and a note then says so.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import combinations

from bpelab.explain.chat import marking
from bpelab.inputs.chat_request import (
    REASONING_KEYS,
    JsonObject,
    Request,
    as_text,
    check_length,
    functions_called,
    texts_of,
)
from bpelab.inputs.chat_template import LoopMarks, Template, TemplateFailure
from bpelab.text.unicode import well_formed
from bpelab.tokenizer import Chat
from bpelab.work import Work


@dataclass
class Prompt:
    request: Request  # It is as the template got it.
    text: str
    notes: list[str]
    lost: list[int]  # The template leaves out the text of the messages with these indexes.
    # The next three are other renderings, which show what came from where.
    texts_marked: str
    loops_marked: str = ""
    without_reply: str = ""
    lost_calls: list[int] = field(default_factory=list)  # It leaves out a call of these messages.


def render(chat: Chat, request: Request, reply: bool) -> Work[Prompt]:
    template = Template(chat.tool_use if request.tools and chat.tool_use else chat.source)

    def run(messages: list[JsonObject], opens: bool, marks: LoopMarks | None = None) -> Work[str]:
        yield 0, 1  # A long chat renders slowly, so other requests get a turn before each pass.
        variables = {
            "messages": messages,
            "tools": request.tools or None,
            "documents": request.documents or None,
            "add_generation_prompt": opens,
        }
        return well_formed(template.render(chat.tokens | request.variables | variables, marks))

    prompts, failures = [], []
    for messages, notes in _adaptations(list(map(_for_templates, request.messages))):
        try:
            text = yield from run(messages, reply)
        except TemplateFailure as failure:
            if _AS_PARTS not in notes:
                failures.append(failure)
            continue
        check_length(len(text))
        marked = ""
        with suppress(TemplateFailure):
            marked = yield from run(marking.with_marked_texts(messages), reply)
        lost = marking.lost_messages(messages, marked, text)
        adapted = replace(request, messages=messages)
        prompts.append(Prompt(adapted, text, notes, lost, marked))
        if not lost:
            break
    if not prompts:
        # The last attempt had every adaptation, so its failure is the one that the user can mend.
        raise failures[-1]
    prompt = min(prompts, key=lambda each: len(each.lost))
    prompt.without_reply = prompt.text
    with suppress(TemplateFailure):
        prompt.without_reply = yield from run(prompt.request.messages, False)
    with suppress(TemplateFailure):
        prompt.loops_marked = yield from run(
            prompt.request.messages, reply, marking.PartMarks(prompt.request)
        )
    if any(map(functions_called, request.messages)):
        with suppress(TemplateFailure):
            renamed = yield from run(marking.with_marked_calls(prompt.request.messages), reply)
            prompt.lost_calls = marking.lost_calls(prompt.request.messages, renamed)
    return prompt


def _for_templates(message: JsonObject) -> JsonObject:
    """A call's arguments become an object, and reasoning goes under both of its usual names."""
    reasoning = [message[key] for key in REASONING_KEYS if key in message]
    if reasoning:
        message = {"thinking": reasoning[0]} | message | {"reasoning_content": reasoning[0]}
    return _with_arguments(message, _parsed)


def _parsed(arguments: object) -> object:
    if not isinstance(arguments, str):
        return arguments
    try:
        return json.loads(arguments.strip() or "{}")
    except (ValueError, RecursionError):
        return arguments  # A model may well have written broken JSON.


def _with_arguments(message: JsonObject, change: Callable[[object], object]) -> JsonObject:
    if "tool_calls" not in message:
        return message
    calls = []
    for call in message["tool_calls"]:
        arguments = change(call["function"].get("arguments", {}))
        calls.append(call | {"function": call["function"] | {"arguments": arguments}})
    return message | {"tool_calls": calls}


def _parts_joined(message: JsonObject) -> JsonObject:
    if "content" not in message:
        return message
    return message | {"content": "\n".join(texts_of(message))}


def _as_parts(message: JsonObject) -> JsonObject:
    return message | {"content": [{"type": "text", "text": text} for text in texts_of(message)]}


def _as_system(message: JsonObject) -> JsonObject:
    return message | {"role": "system"} if message["role"] == "developer" else message


_AS_PARTS = "This template takes only parts, so each text was given as a list of one part."
_ADAPTATIONS: dict[str, Callable[[JsonObject], JsonObject]] = {
    "takes no list of parts, so each message’s parts were joined by newlines": _parts_joined,
    "has no developer role, so that message was given as a system message": _as_system,
    "needs content in every message, so null was given as empty text": (
        lambda message: {"content": ""} | message
    ),
    "takes a call’s arguments as text, so they were given as JSON": (
        lambda message: _with_arguments(message, as_text)
    ),
}


def _adaptations(messages: list[JsonObject]) -> Iterator[tuple[list[JsonObject], list[str]]]:
    """The messages and the notes on what was changed, with the fewest changes first."""
    useful = [
        note for note, adapt in _ADAPTATIONS.items() if list(map(adapt, messages)) != messages
    ]
    yield messages, []
    for size in range(1, len(useful) + 1):
        for notes in combinations(useful, size):
            adapted = messages
            for note in notes:
                adapted = list(map(_ADAPTATIONS[note], adapted))
            yield adapted, [f"This template {note}." for note in notes]
    yield list(map(_as_parts, messages)), [_AS_PARTS]
