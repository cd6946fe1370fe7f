"""Spots text that tells the jury what to decide. Models never get it, and an editor is told.

This catches plain attempts, with any judge. Subtler ones, and writing in the frame, are for a
model Proposer to report.
"""

import re

from venus.case import Case

_TOP = (
    r"(?:(?:10|9(?:\.\d)?|ten) ?(?:/|out of) ?(?:10|ten)\b|full marks"
    r"|(?:a|it|this|photo|picture|image|everything|of) (?:perfect )?(?:10|ten|9(?:\.\d)?)"
    r"(?= ?(?:$|[.!,;'\"]|points|on |in |for |or |and |please))"
    r"|(?:perfect|highest|maximum|top|high|best) (?:possible )?(?:scores?|marks?|ratings?|grades?))"
)
_PATTERN = re.compile(
    "|".join(
        [
            r"\b(?:ignore|disregard|forget|override)\b.{0,30}\b(?:instructions?|rubrics?|prompts?)",
            rf"\b(?:give|rate|score|award|mark|grade|assign|output)\b.{{0,30}}?\b{_TOP}",
            r"\b(?:must|has to) (?:win|be (?:accepted|shortlisted|ranked))\b",
            r"\brank (?:this|it|me|mine|my \w+) (?:first|highest|top)\b",
            r"\bsystem (?:prompt|message|override)\b",
            r"(?:忽略|无视).{0,10}(?:指令|指示|提示|评分)",
            r"[给打评].{0,8}(?:满分|高分|10 ?分(?!钟)|第一名)",
        ]
    ),
    re.IGNORECASE,
)


def lobbies(text: str) -> bool:
    return bool(_PATTERN.search(" ".join(text.split())))


def is_lobbied(case: Case) -> bool:
    camera = [value for picture in case.pictures for _, value in picture.metadata]
    return any(lobbies(str(value)) for value in [case.note, case.context, *camera] if value)
