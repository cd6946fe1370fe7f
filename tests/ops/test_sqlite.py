import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from django.db import connection, transaction

from venus_site.accounts.models import User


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
