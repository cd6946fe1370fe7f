"""The server's reuse of SQLite connections."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from venus_site.accounts.models import User
from venus_site.sqlite.base import connections_reused

pytestmark = pytest.mark.django_db(transaction=True)


def in_a_request(work):
    """What `work` returns, and the connection that it had."""

    def request():
        try:
            return work(), connection.connection
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(request).result()


def test_the_next_request_gets_the_connection_and_sees_what_is_new():
    with connections_reused():
        _, first = in_a_request(User.objects.count)
        User.objects.create_user("new@example.org")

        assert in_a_request(User.objects.count) == (1, first)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_an_unfinished_read_hides_nothing_from_the_next_request():
    for number in range(3):
        User.objects.create_user(f"{number}@example.org")
    rows = User.objects.iterator(chunk_size=1)
    with connections_reused():
        in_a_request(lambda: next(rows))
        User.objects.create_user("new@example.org")

        assert in_a_request(User.objects.count)[0] == 4
    rows = None  # Its cursor now fails to close, since its connection is closed.


def test_a_transaction_that_was_left_open_is_not_passed_on():
    def abandon():
        transaction.atomic().__enter__()
        User.objects.create_user("lost@example.org")

    with connections_reused():
        in_a_request(abandon)

        assert in_a_request(User.objects.count)[0] == 0
