"""The real command, as a subprocess."""

import asyncio
import resource
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import httpx2
import pytest
from django.core.management import call_command

from tests.needs import ROOT, need
from tests.site_fixtures import Site, jpeg_bytes, wait_for
from tests.visitor import Visitor

PASSWORD = "silver gelatin print"


@pytest.fixture(scope="module")
def site(start_module_site):
    return start_module_site()


def post(client, path, **values):
    return client.post(path, data={"csrfmiddlewaretoken": client.cookies["csrftoken"], **values})


def status_of(site, head, body=b""):
    """The first status line, without waiting to send all that `head` announces."""
    with socket.create_connection(("127.0.0.1", site.port), timeout=10) as connection:
        connection.sendall(f"{head}\r\nHost: 127.0.0.1:{site.port}\r\n\r\n".encode() + body)
        return int(connection.recv(100).split()[1])


def test_a_restart_keeps_the_owner_signed_in_and_sweeps_abandoned_uploads(start_site):
    site = start_site()
    with httpx2.Client(base_url=site.url, follow_redirects=True) as browser:
        assert browser.get(site.sign_in_link).url == f"{site.url}/"
        post(browser, "/accounts/", email="me@example.org", password=PASSWORD)
        parts = post(browser, "/uploads/", size=4).json()["upload"]["parts"]
        browser.put(post(browser, parts[0]["sign"]).json()["url"], content=b"half")
        (abandoned,) = site.data_dir.glob("files/incoming/*/0")
        site.process.send_signal(signal.SIGTERM)
        assert site.process.wait(20) == 0
        with closing(sqlite3.connect(site.data_dir / "venus.sqlite3")) as database, database:
            database.execute("UPDATE uploads_upload SET expires_at = '2000-01-01'")

        site.start()

        assert site.sign_in_link is None
        assert "me@example.org" in browser.get("/accounts/").text
    wait_for(lambda: not abandoned.exists(), "the sweep")
    assert "Traceback" not in site.log
    assert not [path for path in site.data_dir.rglob("*") if path.stat().st_mode & 0o077]


def test_commands_print_links_to_the_running_site(site):
    with httpx2.Client(base_url=site.url, follow_redirects=True) as browser:
        browser.get(site.run("invite", "ed@example.org", "--editor").stdout.strip())
        assert browser.get("/admin/").url.path == "/admin/"
        token = site.run("token").stdout.strip()
        browser.get(site.run("login").stdout.strip())
        assert f"…{token[-4:]}" in browser.get("/accounts/").text

    unknown = site.run("login", "nobody@example.org")
    assert (unknown.returncode, unknown.stdout) == (1, "")
    assert "venus invite nobody@example.org" in unknown.stderr


def test_a_port_in_use_is_a_clear_error(site):
    second = site.run("serve", "--port", str(site.port))

    assert (second.returncode, second.stdout) == (1, "")
    assert f"port {site.port}: Address already in use" in second.stderr
    assert "Traceback" not in second.stderr


def test_a_second_process_on_sqlite_is_refused(site):
    second = site.run("worker")

    assert second.returncode == 1
    assert "already running" in second.stderr
    assert "VENUS_DATABASE_URL and VENUS_REDIS_URL" in second.stderr


def test_pages_are_strict_and_static_files_need_no_collecting(site):
    page = httpx2.get(f"{site.url}/accounts/login/")

    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    assert "Nothing here" in httpx2.get(f"{site.url}/no/such/page").text
    for path in ("uploads/picker.js", "admin/css/base.css"):
        file = httpx2.get(f"{site.url}/static/{path}")
        assert (file.status_code, file.headers["X-Content-Type-Options"]) == (200, "nosniff")


def test_on_loopback_another_host_name_is_refused_with_advice(site):
    page = httpx2.get(f"{site.url}/accounts/login/", headers={"Host": "elsewhere.test"})

    assert page.status_code == 400
    assert "VENUS_ALLOWED_HOSTS" in page.text


@pytest.mark.parametrize(
    "head",
    [
        "PUT /uploads/put/x HTTP/1.1\r\nContent-Length: 32000001",
        "POST /api/x HTTP/1.1\r\nContent-Length: 64000001",
        "POST / HTTP/1.1\r\nContent-Length: 1000001\r\nExpect: 100-continue",
    ],
)
def test_an_oversize_body_is_refused_before_it_is_sent(site, head):
    assert status_of(site, head) == 413


def test_a_body_of_unstated_length_is_cut_off_at_the_limit(site):
    chunk = b"10000\r\n" + bytes(0x10000) + b"\r\n"

    assert status_of(site, "POST / HTTP/1.1\r\nTransfer-Encoding: chunked", chunk * 16) == 413


def test_a_client_that_sends_it_all_anyway_reads_the_reason(site):
    response = httpx2.post(f"{site.url}/uploads/", content=bytes(30_000_000))

    assert "at most 1 MB" in response.json()["error"]["message"]
    assert "Traceback" not in site.log


def test_a_body_that_the_disk_cannot_hold_is_refused_with_the_cause(site):
    need(hasattr(resource, "prlimit"), "Linux")
    usual = resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE, (10_000_000, usual[1]))

    response = httpx2.put(f"{site.url}/uploads/put/x", content=bytes(20_000_000))
    resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE, usual)

    assert response.status_code == 507
    assert "disk is full" in response.json()["error"]["message"]


def test_a_download_is_read_from_storage_no_faster_than_its_client_takes_it(site):
    need(sys.platform == "linux", "Linux")

    async def upload():
        async with Visitor.signed_in(site.url, site.sign_in_link) as visitor:
            return await visitor.upload(jpeg_bytes() + bytes(size)), dict(visitor.http.cookies)

    def bytes_read():
        return int(Path(f"/proc/{site.process.pid}/io").read_text().split()[1])

    size = 30_000_000
    photo, cookies = asyncio.run(upload())
    before = bytes_read()
    with httpx2.stream("GET", f"{site.url}/photos/{photo}/original/", cookies=cookies) as download:
        time.sleep(1)
        assert bytes_read() - before < size * 0.75
        assert len(download.read()) > size


def test_behind_a_tls_proxy(start_site):
    site = start_site(VENUS_PUBLIC_URL="https://Venus.test/")
    proxied = {"Host": "venus.test", "X-Forwarded-Proto": "https", "X-Forwarded-For": "127.0.0.9"}
    link = site.sign_in_link.replace("https://venus.test", site.url)

    plain, secure = httpx2.get(link), httpx2.get(link, headers=proxied)
    check = subprocess.run(
        [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"],
        env=site.env,
        cwd=site.folder,
    )

    assert plain.headers["Location"] == site.sign_in_link
    assert all("Secure" in cookie for cookie in secure.headers.get_list("Set-Cookie"))
    assert "sessionid" in secure.headers["Set-Cookie"]
    assert "max-age" in secure.headers["Strict-Transport-Security"]
    assert check.returncode == 0


def test_a_worker_runs_alone_and_stops_on_a_signal(tmp_path):
    site = Site(tmp_path)
    with site.spawn("worker", stderr=subprocess.PIPE, text=True) as worker:
        try:
            assert "Working the queue" in worker.stderr.readline()
        finally:
            worker.terminate()
        assert "Traceback" not in worker.communicate(timeout=30)[1]

    assert worker.returncode == 0
    assert (site.data_dir / "queue.sqlite3").exists()


@pytest.mark.django_db
def test_the_migrations_match_the_models():
    call_command("makemigrations", "--check", "--dry-run")
