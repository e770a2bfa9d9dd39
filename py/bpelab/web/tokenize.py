"""The Tokenize view's requests."""

from typing import TypedDict

from bpelab.explain.display.chips import Chip
from bpelab.explain.encoding import inspection, round_trip
from bpelab.explain.encoding.split_text import Curve, EncodedText, SplitText
from bpelab.explain.letters import counting as letter_counting
from bpelab.web import jobs, subjects
from bpelab.web.jobs import JobCache
from bpelab.web.protocol import InspectRequest, LettersRequest, TextRequest, TokensRequest
from bpelab.work import Work

ALL_AT_ONCE = 2000  # tokens; a longer text is sent in windows
WINDOW = 750

_readings: JobCache[SplitText] = JobCache("Splitting", capacity=2)
_layouts: JobCache[EncodedText] = JobCache("Encoding", capacity=3)
_curves: JobCache[Curve] = JobCache("Tracing the merges", capacity=2)
_round_trips: JobCache[round_trip.Outcome] = JobCache("Checking the round trip", capacity=2)


class Tokens(TypedDict):
    about: subjects.About
    total: int
    first: int
    chips: list[Chip]


class Summary(TypedDict):
    characters: int
    words: int
    bytes: int
    curve: Curve
    round_trip: round_trip.RoundTrip
    special: str | None


def tokens(request: TokensRequest) -> Tokens:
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


def summary(request: TextRequest) -> Summary:
    """What does not depend on the slider."""
    reading = reading_of(request)
    curve = _curves.work_on(_source(request), reading.curve)
    trip = _round_trips.work_on(_source(request), lambda: round_trip.of_reading(reading))
    text = reading.text
    return {
        "characters": len(text),
        "words": len(text.split()),
        "bytes": len(text.encode()),
        "curve": curve,
        "round_trip": round_trip.describe(trip),
        "special": _special_token_in(reading),
    }


def ids(request: TextRequest) -> list[int]:
    return layout_of(request, subjects.at_position(request)[1]).ids()


def inspect(request: InspectRequest) -> inspection.Inspection | None:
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


def letters(request: LettersRequest) -> letter_counting.Letters:
    subject, position = subjects.at_position(request)
    word, letter = request.get("word", ""), request.get("letter", "")
    return letter_counting.count(subject.timeline, position, word, letter)


def reading_of(request: TextRequest) -> SplitText:
    def read() -> Work[SplitText]:
        return SplitText(
            subjects.find(request["tokenizer"]).timeline,
            jobs.text_of(request.get("text", "")),
            request.get("parse_special", False),
            request.get("add_special", False),
        ).split()

    return _readings.work_on(_source(request), read)


def layout_of(request: TextRequest, position: int) -> EncodedText:
    key = [_source(request), position]
    return _layouts.work_on(key, lambda: reading_of(request).layout(position))


def _source(request: TextRequest) -> list[object]:
    return jobs.fields(request, "tokenizer", "text", "parse_special", "add_special")


def _special_token_in(reading: SplitText) -> str | None:
    """Tools disagree on text that names a special token, so the page then asks what is meant."""
    added = reading.timeline.tokenizer.added
    named = (token.content for token in added if token.special and token.content in reading.text)
    return next(named, None)
