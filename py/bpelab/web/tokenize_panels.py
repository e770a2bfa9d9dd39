"""The requests behind "Look closer"."""

from typing import Any

from bpelab.errors import BpeLabError
from bpelab.explain.display import marks
from bpelab.explain.encoding import chat as chats
from bpelab.explain.encoding import pipeline as pipelines
from bpelab.explain.encoding.vocabulary import Vocabulary
from bpelab.inputs.id_lists import id_list
from bpelab.web import jobs, subjects
from bpelab.web.jobs import JobCache, Request

SHOWN_IDS = 1000
SHOWN_TEXT = 5000  # characters
SHOWN_PROBLEMS = 5
PAGE = 60  # tokens of a vocabulary

_vocabularies: JobCache[Vocabulary] = JobCache("Indexing the vocabulary", capacity=1)
_unreached: JobCache[set[int]] = JobCache("Trying every token", capacity=1)
_found: JobCache[list[int]] = JobCache("Searching", capacity=1)


def pipeline(request: Request) -> dict[str, Any]:
    subject, position = subjects.at_position(request)
    flags = (request.get(name, False) for name in ("parse_special", "add_special"))
    return pipelines.stages(subject.timeline, position, jobs.text_of(request["text"]), *flags)


def decode(request: Request) -> dict[str, Any]:
    """Ids that name no token are listed, and the rest are still decoded."""
    subject, position = subjects.at_position(request)
    tokenizer, typed = subject.timeline.at(position), jobs.text_of(request["ids"])
    ids = id_list(typed) if typed.strip() else []
    problems: dict[int, str] = {}
    for token_id in dict.fromkeys(ids):
        try:
            tokenizer.spelling(token_id)
        except BpeLabError as error:
            problems[token_id] = str(error)
    known = [token_id for token_id in ids if token_id not in problems]
    text = tokenizer.decode(known)
    return {
        "total": len(ids),
        "left_out": len(ids) - len(known),
        "problems": list(problems.values())[:SHOWN_PROBLEMS],
        "chips": subject.timeline.labels(position).chips(known[:SHOWN_IDS]),
        "parts": marks.excerpt(text, SHOWN_TEXT),
        "text": text if request.get("whole") else None,
    }


def vocabulary(request: Request) -> dict[str, Any]:
    """One page of the finished vocabulary, whatever the slider says."""
    timeline = subjects.find(tokenizer := request["tokenizer"]).timeline
    index = _vocabularies.work_on(
        tokenizer, lambda: Vocabulary(timeline.labels(timeline.total)).index()
    )
    query, script, order = (request.get(name, "") for name in ("search", "script", "order"))
    among = _unreached.work_on(tokenizer, index.unreached) if order == "unreached" else None
    found = _found.get(
        [tokenizer, query, script, order],
        lambda: index.find(query, script, order == "longest", among),
    )
    pages = max((len(found) + PAGE - 1) // PAGE, 1)
    page = min(request.get("page", 0), pages - 1)
    return {
        "size": len(index.ids),
        "found": len(found),
        "page": page,
        "pages": pages,
        "rows": list(map(index.row, found[page * PAGE : (page + 1) * PAGE])),
        "scripts": index.script_counts,
    }


def chat_template(request: Request) -> dict[str, Any]:
    template = subjects.find(request["tokenizer"]).timeline.tokenizer.chat
    return template._asdict() if template else {}


def chat(request: Request) -> dict[str, Any]:
    subject, position = subjects.at_position(request)
    rendered = (request[name] for name in ("text", "marked", "contents"))
    return chats.count(subject.timeline, position, *rendered)
