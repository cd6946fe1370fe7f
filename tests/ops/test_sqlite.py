import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from django.db import connection, transaction

from venus_site.accounts.models import User
from venus_site.sqlite.base import connections_reused


def test_writers_wait_in_line_and_not_on_sqlites_timeout(transactional_db):
    def write(number):
        with closing(connection), suppress(ZeroDivisionError):
            connection.cursor().execute("PRAGMA busy_timeout=0")
            with transaction.atomic():
                User.objects.create_user(f"{number}@example.org")
                time.sleep(0.005)
                number / (number % 2)  # Half of them roll back.
            User.objects.filter(email=f"{number}@example.org").update(is_staff=True)

    connection.ensure_connection()
    with ThreadPoolExecutor(20) as threads:
        list(threads.map(write, range(20)))

    assert list(User.objects.values_list("is_staff", flat=True)) == [True] * 10


@pytest.fixture
def connected(transactional_db):
    """The test's own thread has its connection, and so takes no spare one."""
    connection.ensure_connection()


def in_a_request(work):
    """What `work` returns, and the connection that it had."""

    def request():
        try:
            return work(), connection.connection
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(request).result()


def test_the_next_request_gets_the_connection_and_sees_what_is_new(connected):
    with connections_reused():
        _, first = in_a_request(User.objects.count)
        User.objects.create_user("new@example.org")

        assert in_a_request(User.objects.count) == (1, first)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_an_unfinished_read_hides_nothing_from_the_next_request(connected):
    for number in range(3):
        User.objects.create_user(f"{number}@example.org")
    rows = User.objects.iterator(chunk_size=1)
    with connections_reused():
        in_a_request(lambda: next(rows))
        User.objects.create_user("new@example.org")

        assert in_a_request(User.objects.count)[0] == 4
    rows = None  # Its cursor now fails to close, since its connection is closed.


def test_a_transaction_that_was_left_open_is_not_passed_on(connected):
    def abandon():
        transaction.atomic().__enter__()
        User.objects.create_user("lost@example.org")

    with connections_reused():
        in_a_request(abandon)

        assert in_a_request(User.objects.count)[0] == 0
