"""Each task as a model gets it: what to do, the shape of the reply, and how that is read.

Importing a module of questions registers them with `question_for`.
"""

from venus.jurors.questions import appeal, brief, corrections, debate, panel, report  # noqa: F401
from venus.jurors.questions.base import Question, question_for
from venus.jurors.questions.looking import with_tools

__all__ = ["Question", "question_for", "with_tools"]
