"""The Compare view's requests.

A tokenizer is `{tokenizer, merges?}`: the request itself, or each item of its `tokenizers`.
"""

from functools import partial

from bpelab.errors import BpeLabError, require_whole
from bpelab.explain.compare import diverge as divergence
from bpelab.explain.compare import fit as fitting
from bpelab.explain.compare import languages as declarations
from bpelab.explain.compare import split as splitting
from bpelab.explain.compare import stop as stopping
from bpelab.explain.compare import swap as swapping
from bpelab.explain.compare.side import Answer
from bpelab.inputs.id_lists import id_list
from bpelab.presets import samples
from bpelab.text import unicode
from bpelab.web import compare_inputs as inputs
from bpelab.web import jobs
from bpelab.web.compare_inputs import key
from bpelab.web.jobs import JobCache, Request
from bpelab.work import Work

_answers: JobCache[Answer] = JobCache("Encoding", capacity=4)
_migrations: JobCache[Answer] = JobCache("Comparing the vocabularies", capacity=4)
_declarations: JobCache[list[declarations.Language]] = JobCache("Reading", capacity=1)
_costs: JobCache[list[declarations.Cost]] = JobCache("Encoding each language", capacity=12)
_fits: JobCache[fitting.Fit] = JobCache("Encoding", capacity=2)
_searches: JobCache[stopping.Search] = JobCache("Searching", capacity=2)
_encoded: JobCache[list[int]] = JobCache("Encoding", capacity=1)


def split(request: Request) -> Answer:
    def start() -> Work[Answer]:
        sides, text = inputs.sides(request, 1, 6), inputs.text(request)
        return splitting.split(sides, text, request.get("parse_special", False))

    return _answers.work_on(["split", key(request, "tokenizers text parse_special")], start)


def diverge(request: Request) -> Answer:
    """Of `ids`, two lists as they were pasted, or else of two `texts`."""
    side = inputs.side(request)
    pair = list(map(jobs.text_of, request.get("ids") or request["texts"]))
    if len(pair) != 2:
        raise BpeLabError("Give two texts, or two lists of ids.")
    if request.get("ids"):
        return divergence.of_ids(side, list(map(id_list, pair)))
    work = partial(divergence.of_texts, side, pair, request.get("parse_special", False))
    return _answers.work_on(["diverge", key(request, "tokenizer merges texts parse_special")], work)


def languages(request: Request) -> Answer:
    sides, texts = inputs.sides(request, 1, 6), _languages()
    table = [
        _costs.work_on(
            [choice["tokenizer"], side.position], partial(declarations.costs, side, texts)
        )
        for choice, side in zip(request["tokenizers"], sides, strict=True)
    ]
    return declarations.chart([side.name for side in sides], table, texts)


def language(request: Request) -> Answer:
    work = partial(declarations.sample, inputs.sides(request, 1, 6), _languages(), request["code"])
    return _answers.work_on(["language", key(request, "tokenizers code")], work)


def swap(request: Request) -> Answer:
    """From the first tokenizer to the second, with `ids` as pasted or a `text` to try it on."""
    old, new = inputs.sides(request, 2, 2)
    work = partial(swapping.migration, old, new, samples.all_texts())
    answer = _migrations.work_on(request["tokenizers"], work)
    if request.get("ids"):
        ids = id_list(jobs.text_of(request["ids"]))
    else:
        text = unicode.well_formed(inputs.text(request))
        ids = _encoded.work_on(key(request, "tokenizers text"), partial(old.encode, text))
    return answer | {"reading": swapping.misreading(old, new, ids) if ids else None}


def fit(request: Request) -> Answer:
    """With `whole`, the reply also has all of the text that is `kept`."""

    def start() -> Work[fitting.Fit]:
        options = request.get("characters"), request.get("add_special", False)
        return fitting.fit(inputs.side(request), inputs.text(request), request["limit"], *options)

    found = _fits.work_on(key(request, "tokenizer merges text limit characters add_special"), start)
    answer = fitting.priced(found.answer, request.get("price"))
    return answer | {"kept": found.kept} if request.get("whole") else answer


def stop(request: Request) -> Answer:
    def start() -> Work[stopping.Search]:
        options = request["stop"], request.get("parse_special", False)
        return stopping.search(inputs.side(request), inputs.text(request), *options)

    search = _searches.work_on(key(request, "tokenizer merges text stop parse_special"), start)
    return search.answer(require_whole(request.get("first", 0), "The first occurrence"))


def _languages() -> list[declarations.Language]:
    path = f"vocab/{declarations.FILE}"
    return _declarations.get(path, lambda: declarations.read(jobs.supplied(path)))
