"""The picker in Chromium, against `venus serve`."""

import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.site_fixtures import bucket_env, jpeg_bytes
from tests.uploads.conftest import stored_keys
from uploads.storage import Folder
from venus.imaging import MAX_BYTES

SLOW = 30_000
LAN_NAME = "studio.test"
REVIEW_URL = re.compile(r"[0-9a-f-]{36}")


class Visitor:
    """The owner, signed in once, who opens a fresh page for each test."""

    def __init__(self, browser, site, link=None):
        self.browser, self.site, self.link = browser, site, link or site.sign_in_link
        self.state = None

    @contextmanager
    def page(self, host="127.0.0.1"):
        with self.browser.new_context(storage_state=self.state) as context:
            context.set_default_timeout(SLOW)
            page, complaints = context.new_page(), []
            page.on("pageerror", lambda error: complaints.append(error))
            page.on("console", lambda m: "Security Policy" in m.text and complaints.append(m.text))
            url = self.site.url if self.state else self.link
            page.goto(url.replace("127.0.0.1", host))
            self.state = context.storage_state()
            yield page
            assert complaints == []


@pytest.fixture(scope="module")
def local(browser, start_module_site):
    visitor = Visitor(browser, start_module_site(VENUS_ALLOWED_HOSTS=LAN_NAME))
    visitor.storage = Folder(visitor.site.data_dir / "files")
    return visitor


@pytest.fixture(scope="module")
def lan_browser(browser):
    """To it the site is plain http on another machine, so it has no `crypto.subtle`."""
    with browser.browser_type.launch(
        executable_path=shutil.which("chromium") or shutil.which("google-chrome"),
        args=[f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1", "--no-proxy-server"],
    ) as launched:
        yield launched


@pytest.fixture(scope="module")
def s3(browser, start_module_site, minio):
    bucket = minio.new_bucket()
    visitor = Visitor(
        browser, start_module_site(VENUS_ALLOWED_HOSTS=LAN_NAME, **bucket_env(bucket))
    )
    visitor.storage = bucket
    return visitor


@pytest.fixture
def page(local):
    with local.page() as page:
        yield page


def choose(page, **files):
    page.locator("input[type=file]").first.set_input_files(
        [{"name": name, "mimeType": "image/jpeg", "buffer": data} for name, data in files.items()]
    )


def ready(page, count):
    fields = page.locator("input[name=photos]")
    expect(fields).to_have_count(count, timeout=SLOW)
    expect(page.locator("[data-state=busy]")).to_have_count(0, timeout=SLOW)
    return [field.input_value() for field in fields.all()]


def names(page):
    return page.locator(".picked .picked-name").all_inner_texts()


def original(page, photo_id):
    return page.request.get(f"{page.url}photos/{photo_id}/original/").body()


def test_one_photo_is_shown_large_and_is_not_sent_twice(page):
    puts = []
    page.on("request", lambda request: request.method == "PUT" and puts.append(request))
    choose(page, dunes=jpeg_bytes(1))
    first = ready(page, 1)
    expect(page.get_by_alt_text("dunes")).to_have_js_property("naturalWidth", 640)

    page.reload()
    choose(page, again=jpeg_bytes(1))

    assert ready(page, 1) == first
    assert len(puts) == 1


def test_bad_files_are_named_and_the_others_go_on(page, tmp_path):
    files = {
        "a": jpeg_bytes(2),
        "<b>text": b"Dear jury",
        "empty": b"",
        "huge": b"",
        "z": jpeg_bytes(3),
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    with (tmp_path / "huge").open("wb") as huge:
        huge.truncate(MAX_BYTES + 1)

    page.locator("input[type=file]").first.set_input_files([tmp_path / name for name in files])

    ready(page, 2)
    failed = page.locator("[data-state=failed]")
    expect(failed).to_contain_text(["<b>text", "empty", "limit of 200 MB"])
    expect(page.get_by_role("button", name="Try again")).to_have_count(0)


def test_photos_are_reordered_and_removed_and_a_twin_counts_once(page):
    choose(page, a=jpeg_bytes(4), b=jpeg_bytes(5), c=jpeg_bytes(6))
    a, _, c = ready(page, 3)
    choose(page, copy=jpeg_bytes(4))
    expect(page.get_by_text("copy is here already.")).to_be_visible(timeout=SLOW)

    page.get_by_label("Move later").first.click()
    page.get_by_label("Move earlier").last.click()
    page.get_by_label("Remove").first.click()

    assert (names(page), ready(page, 2)) == (["c", "a"], [c, a])


@pytest.fixture
def shoot(tmp_path):
    for seed, name in enumerate(
        ["10.jpg", "9.JPG", "day 2/1.jpeg", "._9.JPG", ".trash/x.jpg", "9.xmp"]
    ):
        path = tmp_path / "shoot" / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(jpeg_bytes(10 + seed))
    return tmp_path / "shoot"


def test_a_chosen_folder_gives_its_photos_in_order(page, shoot):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a folder").click()
    chooser.value.set_files(shoot)

    ready(page, 3)
    assert names(page) == ["9.JPG", "10.jpg", "1.jpeg"]


def test_a_folder_and_a_file_can_be_dropped(page, shoot):
    (shoot.parent / "loose").write_bytes(jpeg_bytes(20))
    data = {
        "items": [],
        "files": [str(shoot), str(shoot.parent / "loose")],
        "dragOperationsMask": 1,
    }
    devtools = page.context.new_cdp_session(page)

    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 300, "data": data})

    ready(page, 4)
    assert names(page) == ["9.JPG", "10.jpg", "1.jpeg", "loose"]


def test_a_photo_can_be_pasted(page):
    page.evaluate(
        """(bytes) => {
            const clipboardData = new DataTransfer();
            clipboardData.items.add(new File([new Uint8Array(bytes)], "pasted.jpg"));
            document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }""",
        list(jpeg_bytes(21)),
    )

    assert original(page, ready(page, 1)[0]) == jpeg_bytes(21)


def test_review_waits_for_the_upload(page):
    held = []
    page.route("**/finish/", lambda route: held.append(route))
    with page.expect_request("**/finish/"):
        choose(page, slow=jpeg_bytes(22))

    page.get_by_role("button", name="Review", exact=True).click()
    expect(page.get_by_text("as soon as the upload is done")).to_be_visible()
    held[0].continue_()

    page.wait_for_url(REVIEW_URL)


def test_a_failure_holds_the_review_back_and_can_be_retried(page):
    held = []
    page.route("**/finish/", lambda route: held.append(route), times=1)
    with page.expect_request("**/finish/"):
        choose(page, unlucky=jpeg_bytes(23))
    page.get_by_role("button", name="Review", exact=True).click()

    held[0].abort()
    expect(page.get_by_text("the review has not started")).to_be_visible()
    expect(page.get_by_text("did not get through")).to_be_visible()
    page.get_by_role("button", name="Try again").click()

    assert original(page, ready(page, 1)[0]) == jpeg_bytes(23)


def test_removing_a_photo_on_its_way_frees_its_room(page):
    page.route("**/uploads/put/*", lambda route: None)
    with page.expect_request("**/uploads/put/*"):
        choose(page, regret=jpeg_bytes(24))

    with page.expect_response("**/cancel/") as canceled:
        page.get_by_label("Remove").click()

    assert canceled.value.ok
    assert names(page) == []


# Playwright's own interception copies each body, which takes seconds at this size.
DROP_THE_THIRD_PUT = """() => {
    window.sent = [];
    const send = XMLHttpRequest.prototype.send;
    XMLHttpRequest.prototype.send = function (blob) {
        // The header's count of the queue polls with no body.
        if (blob && sent.push(blob.size) === 3) this.upload.onloadstart = () => this.abort();
        send.call(this, blob);
    };
}"""


@pytest.mark.parametrize("where", ["local", "s3"])
def test_a_dropped_part_is_sent_again_alone(request, tmp_path, where):
    visitor, data = request.getfixturevalue(where), jpeg_bytes(30) + bytes(32_000_000)
    (tmp_path / "big.jpg").write_bytes(data)

    with visitor.page() as page:
        page.evaluate(DROP_THE_THIRD_PUT)
        page.locator("input[type=file]").first.set_input_files(tmp_path / "big.jpg")
        (photo_id,) = ready(page, 1)

        assert page.evaluate("sent") == [8_000_000] * 5 + [len(data) - 32_000_000]
    assert visitor.storage.read(f"photos/{photo_id}/original") == data


def test_with_a_bucket_no_byte_of_the_photo_is_sent_to_django(s3):
    data, requests = jpeg_bytes(31, size=(1600, 1200)), []
    with s3.page() as page:
        page.on("request", lambda request: requests.append(request))
        choose(page, direct=data)
        (photo_id,) = ready(page, 1)
        expect(page.get_by_alt_text("direct")).to_have_js_property("naturalWidth", 1600)
        sent = [(one.url, int(one.all_headers().get("content-length", 0))) for one in requests]

    assert [size for url, size in sent if url.startswith(s3.storage.url)] == [len(data)]
    assert sum(size for url, size in sent if url.startswith(s3.site.url)) < 1000
    assert s3.storage.read(f"photos/{photo_id}/original") == data
    assert not [key for key in stored_keys(s3.storage) if key.startswith("incoming")]
    assert not (s3.site.data_dir / "files").exists()


@pytest.mark.parametrize("where", ["local", "s3"])
def test_it_works_on_plain_http_where_the_browser_cannot_hash(request, lan_browser, where):
    site = request.getfixturevalue(where).site
    link = site.run("login").stdout.strip()

    with Visitor(lan_browser, site, link).page(LAN_NAME) as page:
        assert page.evaluate("crypto.subtle") is None
        choose(page, phone=jpeg_bytes(32))
        ready(page, 1)
        page.get_by_role("button", name="Review", exact=True).click()

        expect(page.locator("#verdict")).to_be_visible(timeout=SLOW)
