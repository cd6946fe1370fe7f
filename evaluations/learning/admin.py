from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _

from evaluations.display.labels import genre_label, said
from evaluations.learning.models import Lesson, TasteVersion
from venus.errors import Refused

# Django imports this module for every command. So the services and views, which load NumPy and
# the queue, are imported where they are used.


class ForEditors(admin.ModelAdmin[Any]):
    """The group is all that it takes, as in the queue."""

    def has_module_permission(self, request: HttpRequest) -> bool:
        return bool(getattr(request.user, "is_editor", False))

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


@admin.register(TasteVersion)
class TasteAdmin(ForEditors):
    def get_urls(self) -> list[URLPattern]:
        return [path("", self._page, name="learning_tasteversion_changelist")]

    def _page(self, request: HttpRequest) -> HttpResponse:
        from evaluations.learning.views import taste

        return taste(request)


class LessonForm(forms.ModelForm[Lesson]):
    class Meta:
        model = Lesson
        fields = ["text", "approved", "pinned"]
        widgets = {"text": forms.Textarea({"rows": 4, "cols": 80})}
        help_texts = {
            "text": _("Before you share it, take out whatever names a person or a place.")
        }

    def clean(self) -> None:
        from venus.learning.lessons import check_lesson

        try:
            check_lesson(self.cleaned_data.get("text", ""), shared=self.cleaned_data["approved"])
        except Refused as refusal:
            self.add_error("text", said(refusal.message))


@admin.register(Lesson)
class LessonAdmin(ForEditors):
    """Shows neither the photo nor its owner, which are not an editor's to see."""

    form = LessonForm
    list_display = ["text", "kind", "source", "strength", "used", "approved", "pinned"]
    list_filter = ["approved", "pinned", "source"]
    search_fields = ["text"]
    ordering = ["-created_at"]
    readonly_fields = ["kind", "source", "strength", "used", "created_at"]
    actions = ["approve", "unshare", "pin", "unpin"]
    change_list_template = "learning/lessons.html"

    class Media:
        css = {"all": ["learning/learning.css"]}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Lesson]:
        return Lesson.objects.annotate(
            times=Count("uses"), borne_out=Count("uses", filter=Q(uses__borne_out=True))
        )

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": _("Lessons")})

    @admin.display(description=_("genre"), ordering="genre")
    def kind(self, lesson: Lesson) -> str:
        return genre_label(lesson.genre)

    @admin.display(description=_("weight"))
    def strength(self, lesson: Lesson) -> float:
        return round(lesson.weight_now, 1)

    @admin.display(description=_("borne out"), ordering="times")
    def used(self, lesson: Any) -> str:
        return str(_("%(borne_out)s of %(times)s uses") % vars(lesson))

    @admin.action(description=_("Approve: share with everyone's reviews"), permissions=["change"])
    def approve(self, request: HttpRequest, lessons: QuerySet[Lesson]) -> None:
        self._update(request, lessons, approved=True)

    @admin.action(description=_("Stop sharing"), permissions=["change"])
    def unshare(self, request: HttpRequest, lessons: QuerySet[Lesson]) -> None:
        self._update(request, lessons, approved=False)

    @admin.action(description=_("Pin"), permissions=["change"])
    def pin(self, request: HttpRequest, lessons: QuerySet[Lesson]) -> None:
        self._update(request, lessons, pinned=True)

    @admin.action(description=_("Unpin"), permissions=["change"])
    def unpin(self, request: HttpRequest, lessons: QuerySet[Lesson]) -> None:
        self._update(request, lessons, pinned=False)

    def save_model(self, request: HttpRequest, obj: Lesson, form: Any, change: bool) -> None:
        self._update(request, [obj], **form.cleaned_data)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Without the reviews that used them."""
        return [lesson.text for lesson in objs], {_("lessons"): len(objs)}, set(), []

    def _update(self, request: HttpRequest, lessons: Any, **changes: Any) -> None:
        from evaluations.learning.services import lesson_update

        for lesson in lessons:
            try:
                lesson_update(lesson=lesson, **changes)
            except Refused as refusal:
                self.message_user(request, f"{lesson}: {said(refusal.message)}", messages.ERROR)
