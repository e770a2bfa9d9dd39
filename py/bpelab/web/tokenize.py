"""The Tokenize view's requests. Each has a `tokenizer`, and may have `merges`."""

from typing import Any

from bpelab.explain.display import marks
from bpelab.explain.encoding import inspection, round_trip
from bpelab.explain.encoding.split_text import Curve, EncodedText, SplitText
from bpelab.explain.letters import counting as letter_counting
from bpelab.web import jobs, subjects
from bpelab.web.jobs import JobCache, Request
from bpelab.work import Work

ALL_AT_ONCE = 2000  # tokens; a longer text is sent in windows
WINDOW = 750

_readings: JobCache[SplitText] = JobCache("Splitting", capacity=2)
_layouts: JobCache[EncodedText] = JobCache("Encoding", capacity=3)
_curves: JobCache[Curve] = JobCache("Tracing the merges", capacity=2)
_round_trips: JobCache[round_trip.RoundTrip] = JobCache("Checking the round trip", capacity=2)


def tokens(request: Request) -> dict[str, Any]:
    subject, position = subjects.at_position(request)
    layout = layout_of(request, position)
    first, end = 0, layout.total
    if layout.total > ALL_AT_ONCE:
        first = min(request.get("first", 0), layout.total - 1)
        end = first + WINDOW
    return {
        "about": subject.about(position),
        "total": layout.total,
        "first": first,
        "chips": layout.chips(first, end, request.get("rows", False)),
    }


def summary(request: Request) -> dict[str, Any]:
    """What does not depend on the slider."""
    reading = reading_of(request)
    curve = _curves.work_on(_source(request), reading.curve)
    trip = _round_trips.work_on(_source(request), lambda: round_trip.of_reading(reading))
    text = reading.text
    return {
        "characters": len(text),
        "words": len(text.split()),
        "bytes": len(text.encode()),
        "curve": curve._asdict(),
        "round_trip": _describe(trip),
        "special": _special_token_in(reading),
    }


def ids(request: Request) -> list[int]:
    return layout_of(request, subjects.at_position(request)[1]).ids()


def inspect(request: Request) -> dict[str, Any] | None:
    """`selected` is a token's index, with the slider's position when it was chosen."""
    subject, position = subjects.at_position(request)
    layout = layout_of(request, position)
    if not layout.total:
        return None
    if "selected" in request:
        chosen, then = request["selected"]
        token = inspection.follow(chosen, layout_of(request, subject.timeline.clamp(then)), layout)
    else:
        token = inspection.most_telling(layout)
    return inspection.inspect(layout, token, request.get("seed"))


def letters(request: Request) -> dict[str, Any]:
    subject, position = subjects.at_position(request)
    word, letter = request.get("word", ""), request.get("letter", "")
    return letter_counting.count(subject.timeline, position, word, letter)


def reading_of(request: Request) -> SplitText:
    def read() -> Work[SplitText]:
        return SplitText(
            subjects.find(request["tokenizer"]).timeline,
            jobs.text_of(request.get("text", "")),
            request.get("parse_special", False),
            request.get("add_special", False),
        ).split()

    return _readings.work_on(_source(request), read)


def layout_of(request: Request, position: int) -> EncodedText:
    key = [_source(request), position]
    return _layouts.work_on(key, lambda: reading_of(request).layout(position))


def _source(request: Request) -> list[object]:
    return [request.get(name) for name in ("tokenizer", "text", "parse_special", "add_special")]


def _describe(found: round_trip.RoundTrip) -> dict[str, Any]:
    if found.verdict == "exact":
        return {"verdict": "exact"}
    return found._asdict() | {
        "was": marks.of_text(found.was),
        "became": marks.of_text(found.became),
    }


def _special_token_in(reading: SplitText) -> str | None:
    """Tools disagree on text that names a special token, so the page then asks what is meant."""
    added = reading.timeline.tokenizer.added
    named = (token.content for token in added if token.special and token.content in reading.text)
    return next(named, None)
