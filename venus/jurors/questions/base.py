from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

from venus.case import Case
from venus.jurors.replies import Reply
from venus.statements import Finding, Statement
from venus.tasks import Task


@dataclass(frozen=True)
class Question:
    name: str
    genre: str | None
    text: str
    shape: type[Reply]
    read: Callable[[Any], Statement]
    """May raise `InvalidReply`."""
    claims: Sequence[Finding] = ()
    """Another juror's, to be checked against crops of their regions."""


@singledispatch
def question_for(task: Task[Any], case: Case) -> Question:
    raise NotImplementedError(type(task).__name__)
