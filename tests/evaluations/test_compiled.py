from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import connection
from django.utils import timezone

from evaluations.compiled import compiled, count_of, insert, update
from evaluations.models import Review


@pytest.fixture
def reviews(owner, stranger):
    now = timezone.now()
    return [
        Review.objects.create(owner=by, note=note, context={"n": n}, created_at=now + timedelta(n))
        for n, (by, note) in enumerate([(owner, "100%s"), (owner, "'; --"), (stranger, "")])
    ]


def test_each_call_answers_its_own_arguments_as_the_orm_would(reviews, owner, stranger):
    def since(owner_id, moment, note):
        own = Review.objects.filter(owner=owner_id, created_at__gte=moment).exclude(note=note)
        return own.select_related("owner").order_by("created_at")

    rows = compiled(since)
    asked = [
        (by.pk, review.created_at, note)
        for by in (owner, stranger)
        for review in reviews
        for note in ("100%s", "'; --", "")
    ]

    answers = [rows(*args) for args in asked]

    assert answers == [list(since(*args)) for args in asked]
    assert {len(answer) for answer in answers} == {0, 1, 2}


def test_rows_have_their_fields_types_and_relations(reviews, django_assert_num_queries):
    rows = compiled(lambda pk: Review.objects.filter(pk=pk).select_related("owner"))

    assert rows(uuid4()) == []
    with django_assert_num_queries(1):
        [found] = rows(reviews[1].pk)
        assert found.owner.email == reviews[1].owner.email
    assert (found.context, found.created_at) == ({"n": 1}, reviews[1].created_at)


def test_the_queryset_is_built_once_and_nothing_is_remembered_of_the_rows(reviews, owner):
    built = []

    @compiled
    def count(owner_id):
        built.append(owner_id)
        return count_of(Review.objects.filter(owner=owner_id))

    before = count(owner.pk)
    reviews[0].delete()

    assert (before, count(owner.pk), count(0), len(built)) == ([2], [1], [0], 1)


@pytest.mark.django_db(transaction=True)
def test_threads_never_get_each_others_rows(reviews):
    rows = compiled(lambda pk: Review.objects.filter(pk=pk).values_list("note", flat=True))

    def notes(review):
        try:
            return {note for _ in range(200) for note in rows(review.pk)}
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(notes, reviews)) == [{review.note} for review in reviews]


def test_a_row_is_inserted_as_the_orm_would_store_it(owner):
    given = {"owner": owner, "note": "100%s 光", "context": {"a": [1, None]}, "claim": uuid4()}
    given |= dict.fromkeys(["created_at", "queued_at", "changed_at"], timezone.now())
    ours, theirs = Review(**given), Review.objects.create(**given)

    insert(ours)

    stored = {row.pop("id"): row for row in Review.objects.values()}
    assert stored[ours.pk] == stored[theirs.pk]
    assert Review.objects.filter(failure__isnull=True).count() == 2


def test_an_update_changes_the_named_fields_of_one_row(reviews):
    before = list(Review.objects.order_by("created_at").values())
    review = reviews[1]
    review.note, review.failure, review.depth = "%s", {"key": "Lost."}, "panel"

    update(review, "note", "failure")

    before[1] |= {"note": "%s", "failure": {"key": "Lost."}}
    assert list(Review.objects.order_by("created_at").values()) == before
