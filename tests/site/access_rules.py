from django.contrib.contenttypes.models import ContentType

from tests.access import ADMIN, ANYONE, EDITORS, EVERY_METHOD, NOBODY, Rule

A_REVIEW = {
    "content_type_id": lambda world: ContentType.objects.get_for_model(world.review).pk,
    "object_id": lambda world: world.review.pk,
}
OWNERS = {"app_label": "evaluations", "model_name": "review", "field_name": "owner"}
RULES = {
    "favicon.ico": Rule(ANYONE, EVERY_METHOD, path="/favicon.ico"),
    "set_language": Rule(ANYONE, EVERY_METHOD),
    "admin:index": Rule(EDITORS, EVERY_METHOD),
    "admin:login": Rule(EDITORS, EVERY_METHOD),
    "admin:logout": Rule(ANYONE, "POST"),
    "admin:password_change": Rule(EDITORS, "GET POST PUT"),
    "admin:password_change_done": Rule(EDITORS),
    "admin:autocomplete": Rule(ADMIN, data=OWNERS, shows=("email",)),
    "admin:jsi18n": Rule(EDITORS),
    # It only redirects to the object's page, which has its own rule.
    "admin:view_on_site": Rule(EDITORS, EVERY_METHOD, args=A_REVIEW),
    "admin:app_list": Rule(ADMIN, EVERY_METHOD, args={"app_label": "accounts"}),
    "admin/(?P<url>.*)$": Rule(NOBODY, EVERY_METHOD, path="/admin/anything/else/"),
}
