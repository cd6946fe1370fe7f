"""The judge that needs no key: an image embedding proposes, pixel measurements challenge."""

from venus.jurors.builtin.claims import check_claim, describe
from venus.jurors.builtin.dimensions import dimension_for
from venus.jurors.builtin.judge import BuiltinJudge

__all__ = ["BuiltinJudge", "check_claim", "describe", "dimension_for"]
