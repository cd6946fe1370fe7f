"""The ways from a request to a contest. To anyone else it does not exist."""

from uuid import UUID

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from contests.models import Contest, Editor


def own_contest(request: HttpRequest, contest_id: UUID) -> Contest:
    return get_object_or_404(Contest, pk=contest_id, organizer=request.user.pk)


def own_seat(request: HttpRequest, contest_id: UUID) -> Editor:
    seats = Editor.objects.select_related("contest", "user")
    return get_object_or_404(seats, contest=contest_id, user=request.user.pk)


def valid_or_shown(request: HttpRequest, form: BaseForm) -> bool:
    """For a small form that is posted away from its page."""
    for field in form:
        for error in field.errors:
            messages.error(request, f"{field.label}: {error}")
    return form.is_valid()
