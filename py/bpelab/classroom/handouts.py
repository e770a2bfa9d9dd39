"""A sheet and its key as plain text. A student can fill the sheet in and hand that file back."""

import re

from bpelab.classroom.exercise import Question, Worksheet
from bpelab.explain.display.wording import name

ANSWER_BELOW = "Write your answer below this line"


def file_name(student: str, code: str) -> str:
    safe = re.sub(r"\W+", "-", student).strip("-")[:50]
    return f"{safe or 'sheet'}_{code}.txt"


def sheet(question: Question, student: str) -> str:
    steps = "".join(f"{step}. \n" for step in range(1, question["merges"] + 1))
    return (
        f"Byte-pair encoding by hand\n{heading(question, student)}\n"
        f"{question['sentence']} {question['word_sentence']}\n\n{question['table']}\n"
        "Write each merge in the form: a + b, count 7\n"
        "Write the word's tokens with spaces between them.\n\n"
        f"--- {ANSWER_BELOW} ---\n\n{steps}\n{question['unseen']}: \n"
    )


def key(made: Worksheet, student: str) -> str:
    steps = "".join(f"{step['step']}. {step['sentence']}\n" for step in made["key"])
    tokens = " ".join(name(chip["parts"]) for chip in made["unseen_tokens"])
    return f"Answer key\n{heading(made, student)}\n{steps}\n{made['unseen']}: {tokens}\n"


def heading(question: Question, student: str) -> str:
    return f"Name: {student}\nSheet: {question['code']}\n"
