from evaluations.learning.models import Lesson
from tests.access import EDITORS, NOBODY, Rule, admin_rules


def arrange(world):
    world.lesson = Lesson.objects.create(
        review=world.review,
        photo=world.photo,
        source=Lesson.Source.CORRECTION,
        genre=world.review.version.genre,
        text="Deep shadow can be meant.",
    )


RULES = {
    "admin:learning_tasteversion_changelist": Rule(EDITORS, "GET POST"),
    **admin_rules("learning/lesson", EDITORS, lambda world: world.lesson.pk, add=NOBODY),
}
