"""The Compare view's requests."""

from functools import partial

from bpelab.errors import BpeLabError, require_whole
from bpelab.explain.compare import diverge as divergence
from bpelab.explain.compare import fit as fitting
from bpelab.explain.compare import languages as declarations
from bpelab.explain.compare import split as splitting
from bpelab.explain.compare import stop as stopping
from bpelab.explain.compare import swap as swapping
from bpelab.inputs.id_lists import id_list
from bpelab.presets import samples
from bpelab.text import unicode
from bpelab.web import compare_inputs as inputs
from bpelab.web import jobs
from bpelab.web.jobs import JobCache, fields
from bpelab.web.protocol import (
    DivergeRequest,
    FitRequest,
    LanguageRequest,
    SplitRequest,
    StopRequest,
    SwapRequest,
    TokenizersRequest,
)
from bpelab.work import Work

_splits: JobCache[splitting.Split] = JobCache("Encoding", capacity=2)
_divergences: JobCache[divergence.Divergence] = JobCache("Encoding", capacity=2)
_samples: JobCache[declarations.LanguageSample] = JobCache("Encoding", capacity=2)
_migrations: JobCache[swapping.Migration] = JobCache("Comparing the vocabularies", capacity=4)
_declarations: JobCache[list[declarations.Language]] = JobCache("Reading", capacity=1)
_costs: JobCache[list[declarations.Cost]] = JobCache("Encoding each language", capacity=12)
_fits: JobCache[fitting.Fitted] = JobCache("Encoding", capacity=2)
_searches: JobCache[stopping.Search] = JobCache("Searching", capacity=2)
_encoded: JobCache[list[int]] = JobCache("Encoding", capacity=1)


class StopPage(stopping.Stops):
    size: int  # A full page has this many occurrences.


def split(request: SplitRequest) -> splitting.Split:
    def start() -> Work[splitting.Split]:
        sides, text = inputs.sides(request, 1, 6), jobs.text_of(request.get("text", ""))
        return splitting.split(sides, text, request.get("parse_special", False))

    return _splits.work_on(fields(request, "tokenizers", "text", "parse_special"), start)


def diverge(request: DivergeRequest) -> divergence.Divergence:
    side = inputs.side(request)
    pair = list(map(jobs.text_of, request.get("ids") or request.get("texts", [])))
    if len(pair) != 2:
        raise BpeLabError("Give two texts, or two lists of ids.")
    if request.get("ids"):
        return divergence.of_ids(side, list(map(id_list, pair)))
    work = partial(divergence.of_texts, side, pair, request.get("parse_special", False))
    key = fields(request, "tokenizer", "merges", "texts", "parse_special")
    return _divergences.work_on(key, work)


def languages(request: TokenizersRequest) -> declarations.LanguageChart:
    sides, texts = inputs.sides(request, 1, 6), _languages()
    table = [
        _costs.work_on(
            [choice["tokenizer"], side.position], partial(declarations.costs, side, texts)
        )
        for choice, side in zip(request["tokenizers"], sides, strict=True)
    ]
    return declarations.chart([side.name for side in sides], table, texts)


def language(request: LanguageRequest) -> declarations.LanguageSample:
    work = partial(declarations.sample, inputs.sides(request, 1, 6), _languages(), request["code"])
    return _samples.work_on(fields(request, "tokenizers", "code"), work)


def swap(request: SwapRequest) -> swapping.Swap:
    old, new = inputs.sides(request, 2, 2)
    work = partial(swapping.migration, old, new, samples.all_texts())
    migration = _migrations.work_on(request["tokenizers"], work)
    if request.get("ids"):
        ids = id_list(jobs.text_of(request["ids"]))
    else:
        text = unicode.well_formed(jobs.text_of(request.get("text", "")))
        ids = _encoded.work_on(fields(request, "tokenizers", "text"), partial(old.encode, text))
    return swapping.report(migration, swapping.misreading(old, new, ids) if ids else None)


def fit(request: FitRequest) -> fitting.Fit:
    def start() -> Work[fitting.Fitted]:
        side, text = inputs.side(request), jobs.text_of(request.get("text", ""))
        options = request.get("characters"), request.get("add_special", False)
        return fitting.fit(side, text, request["limit"], *options)

    key = fields(request, "tokenizer", "merges", "text", "limit", "characters", "add_special")
    found = _fits.work_on(key, start)
    return fitting.priced(found, request.get("price"), with_text=request.get("whole", False))


def stop(request: StopRequest) -> StopPage:
    def start() -> Work[stopping.Search]:
        side, text = inputs.side(request), jobs.text_of(request.get("text", ""))
        return stopping.search(side, text, request["stop"], request.get("parse_special", False))

    key = fields(request, "tokenizer", "merges", "text", "stop", "parse_special")
    search = _searches.work_on(key, start)
    first = require_whole(request.get("first", 0), "The first occurrence")
    return {**search.answer(first), "size": stopping.OCCURRENCES_PER_PAGE}


def _languages() -> list[declarations.Language]:
    path = f"vocab/{declarations.FILE}"
    return _declarations.get(path, lambda: declarations.read(jobs.supplied(path)))
