"""The requests that set homework and mark it."""

from typing import TypedDict

from bpelab import presets
from bpelab.classroom import codes, handouts, roster
from bpelab.classroom import exercise as exercises
from bpelab.classroom.codes import SheetCode
from bpelab.classroom.marking import class_marks
from bpelab.classroom.marking.class_marks import Assignment, HandedIn, Mark, Marked
from bpelab.classroom.marking.homework import Homework, judge
from bpelab.classroom.marking.lines import ReadLine
from bpelab.classroom.marking.next_step import NextStep, WordStep, next_step, word_step
from bpelab.classroom.marking.report import Report
from bpelab.classroom.marking.sheets import check_sheet, hint
from bpelab.classroom.reading.answer import read
from bpelab.errors import BpeLabError
from bpelab.training import settings
from bpelab.training.bpe import BpeTrainer
from bpelab.web import jobs, trainings
from bpelab.web.jobs import JobCache
from bpelab.web.protocol import (
    CheckRequest,
    ClassRequest,
    ExerciseRequest,
    MarkClassRequest,
    RecipeDescription,
    SheetRequest,
    TokenizerRequest,
)
from bpelab.work import Work, finish


class Marking(Report):
    next: NextStep | None


class Exercise(exercises.Worksheet):
    recipe: RecipeDescription


class Student(TypedDict):
    name: str
    code: str


class ClassList(TypedDict):
    students: list[Student]
    csv: str  # It has each student's link.


class StudentSheet(TypedDict):
    """Nothing in it gives the key away."""

    question: exercises.Question
    lines: list[ReadLine]
    tokens: list[str]
    next: NextStep | None
    word: WordStep | None  # It comes once the merges are written.
    has_mistake: bool
    hint: str
    file_name: str
    file: str  # This is what the student hands in.


class ClassMarks(TypedDict):
    marks: list[Mark]
    summary: str
    csv: str


_checks: JobCache[Marking] = JobCache("Checking", capacity=2)
_exercises: JobCache[exercises.Worksheet] = JobCache("Making an exercise", capacity=2)
_classes: JobCache[list[Marked]] = JobCache("Marking", capacity=1)


def check(request: CheckRequest) -> Marking:
    recipe, answer = bpe_recipe(request), request["answer"]
    merges = _merges_asked(recipe)

    def work(homework: Homework, text: str) -> Work[Marking]:
        report, walk = yield from judge(homework, read(text, homework.corpus))
        return {**report, "next": next_step(walk, merges)}

    return _checks.work_on(
        [recipe, answer], lambda: work(_homework(recipe, merges), jobs.text_of(answer))
    )


def exercise(request: ExerciseRequest) -> Exercise:
    code = _code_of(request)
    made = _worksheet(code)
    recipe = RecipeDescription(
        corpus="own", counts=True, text=made["table"], convention=code.convention, limit=code.merges
    )
    return {**made, "recipe": recipe}


def class_list(request: ClassRequest) -> ClassList:
    students = [Student(name=name, code=str(code)) for name, code in _roster(request).items()]
    link = request.get("link", "")
    rows = [
        {"student": each["name"], "sheet": each["code"], "link": link + each["code"]}
        for each in students
    ]
    return {"students": students, "csv": class_marks.as_csv(rows) if rows else ""}


def worksheet(request: SheetRequest) -> exercises.Worksheet:
    return _worksheet(codes.parse(request["code"]))


def sheet(request: SheetRequest) -> StudentSheet:
    made, answer = worksheet(request), jobs.text_of(request.get("answer", ""))
    marked = finish(check_sheet(made, answer))
    student = " ".join(request.get("student", "").split())[: roster.LONGEST_NAME]
    letters = exercises.unmerged(made["unseen"], made["settings"]["word_end"])
    word = word_step(made["unseen"], marked.tokens or [letter.decode() for letter in letters])
    return {
        "question": exercises.question_of(made),
        "lines": [line | {"outcome": None} for line in marked.report["lines"]],
        "tokens": marked.tokens,
        "next": next_step(marked.walk, made["merges"]),
        "word": None if marked.report["missing"] else word,
        "has_mistake": not marked.report["right"] and marked.report["verdict"] != "incomplete",
        "hint": hint(marked),
        "file_name": handouts.file_name(student or "answer", made["code"]),
        "file": f"{handouts.heading(made, student)}{answer}\n",
    }


def mark_class(request: MarkClassRequest) -> ClassMarks:
    files = [HandedIn(each["name"], each["text"], each["problem"]) for each in request["files"]]

    def start() -> Work[list[Marked]]:
        if tokenizer := request.get("tokenizer"):
            recipe = bpe_recipe({"tokenizer": tokenizer})
            return Assignment(_homework(recipe, _merges_asked(recipe))).mark_all(files)
        students = _roster(request)
        return Assignment(None if students else _code_of(request), students).mark_all(files)

    marks = [each.mark for each in _classes.work_on(request, start)]
    return {"marks": marks, "summary": class_marks.summary(marks), "csv": class_marks.as_csv(marks)}


def _code_of(request: ExerciseRequest) -> SheetCode:
    seed, merges = request.get("seed", 1), request.get("merges", 5)
    return exercises.checked(SheetCode(seed, merges, request.get("convention", "gpt2")))


def _worksheet(code: SheetCode) -> exercises.Worksheet:
    return _exercises.work_on(code, lambda: exercises.make(code))


def _roster(request: ClassRequest) -> roster.Roster:
    names = roster.read_names(jobs.text_of(request.get("students", "")))
    return roster.assign(names, _code_of(request))


def _merges_asked(recipe: RecipeDescription) -> int | None:
    is_set = "limit" in recipe or recipe["corpus"] in presets.TEXTBOOK
    return (trainings.train(recipe).timeline.total or None) if is_set else None


def bpe_recipe(request: TokenizerRequest) -> RecipeDescription:
    """The request's recipe, without any pairs that a user chose in place of the engine's."""
    description = request["tokenizer"]
    if "train" not in description or description["train"].get("algorithm", "bpe") != "bpe":
        raise BpeLabError("This works on a BPE that is trained here. Choose a corpus, and BPE.")
    return trainings.without_chosen_pairs(description["train"])


def _chosen_settings(recipe: RecipeDescription) -> list[str]:
    """Whoever pastes a corpus and sets nothing has asked for no convention."""
    is_open = recipe["corpus"] == "own" and "convention" not in recipe
    chosen = {*recipe, "split"} if "split_pattern" in recipe else set(recipe)
    return [name for name in settings.CHOICES if name in chosen or not is_open]


def _homework(recipe: RecipeDescription, merges: int | None) -> Homework:
    # A run of no merges says which settings the recipe comes to.
    unmerged = recipe | {"limit": 0}
    unmerged.pop("vocab_size", None)
    trainer = finish(trainings.learn(unmerged, "")).trainer
    assert isinstance(trainer, BpeTrainer)
    pipeline = trainer.tokenizer()
    return Homework(
        trainings.corpus_of(recipe),
        trainer.settings,
        fixed=_chosen_settings(recipe),
        merges=merges,
        normalizer=pipeline.normalizer,
        special_tokens=tuple(token.content for token in pipeline.added),
    )
