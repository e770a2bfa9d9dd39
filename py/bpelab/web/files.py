"""Requests that read or write a user's files."""

from typing import Literal, TypedDict

from bpelab.formats import saving
from bpelab.formats.fingerprint import fingerprint as fingerprint_of
from bpelab.formats.loading import Question
from bpelab.inputs import decoding
from bpelab.web import jobs, loaded
from bpelab.web.jobs import JobCache
from bpelab.web.protocol import ReadTextRequest, SaveRequest, TokenizerRequest

_fingerprints: JobCache[str] = JobCache("Taking the fingerprint", capacity=20)
_saved: JobCache[str] = JobCache("Writing the file", capacity=1)


class FileText(TypedDict):
    text: str
    notices: tuple[str, ...]


class Identified(TypedDict):
    kind: Literal["identified"]
    fingerprint: str


class FileQuestion(TypedDict):
    setting: str
    prompt: str
    choices: list[tuple[str, str]]  # Each value comes with its label.


class Unidentified(TypedDict):
    kind: Literal["question"]
    question: FileQuestion


class Saved(TypedDict):
    text: str
    note: str


def read_text(request: ReadTextRequest) -> FileText:
    decoded = decoding.read_text(jobs.supplied(request["key"]), request["name"])
    return {"text": decoded.text, "notices": decoded.notices}


def identify(request: TokenizerRequest) -> Identified | Unidentified:
    """A tokenizer's fingerprint, or the question that its files leave open."""
    try:
        tokenizer = loaded.find(request["tokenizer"]).timeline.tokenizer
    except Question as asked:
        choices = list(asked.choices.items())
        question = FileQuestion(setting=asked.setting, prompt=asked.prompt, choices=choices)
        return {"kind": "question", "question": question}
    found = _fingerprints.get(request["tokenizer"], lambda: fingerprint_of(tokenizer))
    return {"kind": "identified", "fingerprint": found}


def save(request: SaveRequest) -> Saved:
    chosen, position = loaded.at_position(request)
    arguments = chosen.timeline.at(position), request["extension"]
    text = _saved.work_on(request, lambda: saving.rendering(*arguments))
    return {"text": text, "note": saving.plan(*arguments).note}
