r"""Takes Markdown and LaTeX off a table of counts. Every line keeps its number.

>>> plain(r"\texttt{low\_} & $5$ \\ \hline")
'low_\t5'
"""

import html
import re

_MARKDOWN_RULE = r"(?m)^[ |:]*-[-: ]*\|[-:| ]*\r?$"
_LATEX_ROW = r"(?m)&.*\\\\(?: *\\\w+)? *\r?$|\\begin\{tabular"
_LATEX_FRAME = r"\\(?:begin|end|caption|label)\b.*|\\(?:hline|\w+rule|centering)\b|(?<!\\)%.*"
_LATEX_STYLE = r"\\(?:text(?:tt|bf|it|sf|rm|sc)?|emph|math(?:tt|bf|it|rm))\{([^{}]*)\}"
_LATEX_SIGNS = {r"\textless": "<", r"\textgreater": ">", r"\langle": "<", r"\rangle": ">"}
_BULLET = r"^ *(?:[-*•]|\d{1,4}[.)]) +(?=\S+[ :=,].*\S)"


def plain(text: str) -> str:
    lines = text.split("\n")
    if re.search(_MARKDOWN_RULE, text[:2000]):
        return "\n".join(map(_markdown_row, lines))
    if re.search(_LATEX_ROW, text[:2000]):
        return "\n".join(map(_latex_row, lines))
    counted = [line for line in lines if re.search(r"\d", line)]
    if len(counted) > 1 and all(re.match(_BULLET, line) for line in counted):
        return "\n".join(_markdown_cell(re.sub(_BULLET, "", line)) for line in lines)
    return text


def _markdown_row(line: str) -> str:
    cells = re.split(r"(?<!\\)\|", line)
    return "\t".join(_markdown_cell(cell.strip()) for cell in cells)


def _markdown_cell(cell: str) -> str:
    if "`" in cell:  # Nothing is escaped in code.
        return re.sub(r"`([^`]+)`", r"\1", re.sub(r"\*\*(`[^`]+`)\*\*", r"\1", cell))
    cell = re.sub(r"(\*\*?)(\w[^*]*)\1", r"\2", cell)
    cell = re.sub(r"\\([\\*_<>|#$\[\]])", r"\1", cell)
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), cell)


def _latex_row(line: str) -> str:
    line = re.sub(_LATEX_FRAME, "", line).strip().removesuffix("\\\\")
    for command, sign in _LATEX_SIGNS.items():
        line = re.sub(re.escape(command) + r"(?:\{\}| )?", sign, line)
    line = re.sub(_LATEX_STYLE, r"\1", re.sub(r"\\verb(\W)(.*?)\1", r"\2", line))
    cells = re.split(r"(?<!\\)&", re.sub(r"(?<!\\)\$", "", line))
    return "\t".join(re.sub(r"\\([_&%#$ ])", r"\1", cell.strip()) for cell in cells)
