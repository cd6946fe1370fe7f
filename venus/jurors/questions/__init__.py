"""Each task as a model gets it: what to do, the shape of the reply, and how that is read."""

from venus.jurors.questions import appeal, corrections, debate, report  # noqa: F401 (they register)
from venus.jurors.questions.base import Question, question_for
from venus.jurors.questions.looking import with_tools

__all__ = ["Question", "question_for", "with_tools"]
