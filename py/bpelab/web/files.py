"""Requests that read or write a user's files."""

from typing import Any

from bpelab.formats import saving
from bpelab.formats.fingerprint import fingerprint as fingerprint_of
from bpelab.formats.loading import Question
from bpelab.inputs import decoding
from bpelab.web import jobs, subjects
from bpelab.web.jobs import JobCache, Request

_fingerprints: JobCache[str] = JobCache("Taking the fingerprint", capacity=20)
_saved: JobCache[str] = JobCache("Writing the file", capacity=1)


def read_text(request: Request) -> dict[str, Any]:
    return decoding.read_text(jobs.supplied(request["key"]), request["name"])._asdict()


def identify(request: Request) -> dict[str, Any]:
    """A tokenizer's fingerprint, or the question that its files leave open."""
    try:
        tokenizer = subjects.find(request["tokenizer"]).timeline.tokenizer
    except Question as asked:
        choices = list(asked.choices.items())
        return {"question": {"setting": asked.setting, "prompt": asked.prompt, "choices": choices}}
    found = _fingerprints.get(request["tokenizer"], lambda: fingerprint_of(tokenizer))
    return {"fingerprint": found}


def save(request: Request) -> dict[str, Any]:
    subject, position = subjects.at_position(request)
    arguments = subject.timeline.at(position), request["extension"]
    text = _saved.work_on(request, lambda: saving.rendering(*arguments))
    return {"text": text, "note": saving.plan(*arguments).note}
