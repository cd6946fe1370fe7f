"""A real server and browser, with the built-in judge. Editors use the keyboard alone."""

import re

import pytest
from playwright.sync_api import expect

from tests.editors.conftest import PLEADING
from tests.site_fixtures import jpeg_bytes

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def site(start_module_site):
    return start_module_site()


@pytest.fixture(scope="module")
def problems():
    return []


@pytest.fixture(autouse=True)
def no_script_or_policy_errors(problems):
    problems.clear()
    yield
    assert problems == []


@pytest.fixture(scope="module")
def window(browser, site, problems):
    def window(link):
        page = browser.new_context(base_url=site.url).new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and problems.append(line))
        page.goto(link)
        return page

    return window


@pytest.fixture(scope="module")
def owner(window, site):
    page = window(site.sign_in_link)
    page.get_by_role("button", name="Review", exact=True).wait_for()
    return page


@pytest.fixture(scope="module")
def editor(window, site):
    link = re.search(r"/accounts/link/\S+", site.run("invite", "ed@example.org", "--editor").stdout)
    page = window(link[0])
    page.get_by_role("button", name="Sign out").wait_for()
    return page


def submit_doubtful(page, *seeds):
    page.goto("/")
    files = [
        {
            "name": f"private-{n}.jpg",
            "mimeType": "image/jpeg",
            "buffer": jpeg_bytes(n, (2400, 1600)),
        }
        for n in seeds
    ]
    page.locator("input[type=file]").first.set_input_files(files)
    expect(page.locator("input[name=photos]")).to_have_count(len(seeds))
    page.locator("[name=note]").evaluate("(field, note) => { field.value = note; }", PLEADING)
    if len(seeds) > 1:
        page.locator("[name=group][value=compare]").check()
    page.get_by_role("button", name="Review", exact=True).click()
    expect(page.get_by_text("Provisional: waiting for an editor")).to_be_visible()


def press(page, key):
    """A key that leads to another page."""
    with page.expect_navigation():
        page.keyboard.press(key)


def score_blind(page, *scores):
    expect(page.locator("#blind .score").first).to_be_focused()
    page.keyboard.type("\n".join(scores))
    press(page, "Enter")


def test_the_whole_round(owner, editor, window):
    editor.goto("/admin/queue/")
    submit_doubtful(owner, 1)
    jury_total = owner.locator("#verdict .total b").inner_text()
    owner.evaluate("window.stayed = true")
    expect(editor.locator("#queue-count")).to_have_text("1")
    expect(editor.locator("#arrivals")).to_be_visible()

    editor.reload()
    press(editor, "n")
    assert jury_total not in editor.locator("#desk").inner_text()
    assert "private-1" not in editor.content()
    score_blind(editor, "2", "2", "2", "2", "12")
    expect(editor.locator("[aria-invalid=true]")).to_be_focused()
    editor.keyboard.type("2")
    press(editor, "Enter")
    expect(editor.locator(".tally tfoot td")).to_have_text(["2.0", jury_total, ""])

    editor.keyboard.press("m")
    expect(editor.locator("#decide")).to_contain_text("Save the changes")
    press(editor, "Control+Enter")
    expect(editor.locator("#id_reason[aria-invalid=true]")).to_be_focused()
    editor.keyboard.type("<b>Just blurred color.</b>")
    press(editor, "Control+Enter")
    expect(editor.get_by_text("Nothing is waiting")).to_be_visible()

    expect(owner.locator("#verdict .total b")).to_have_text("2.0")
    expect(owner.locator("#editor-decision")).to_contain_text(f"Total: {jury_total} → 2.0")
    expect(owner.locator("#editor-decision q")).to_have_text("<b>Just blurred color.</b>")
    assert owner.evaluate("window.stayed")

    owner.get_by_role("button", name="Share", exact=True).click()
    link = owner.locator("#share-link").get_attribute("href")
    visitor = window(link)
    expect(visitor.locator("#verdict .total b")).to_have_text("2.0")
    expect(visitor.locator("#standing")).to_contain_text("changed by an editor")
    assert not re.search("Just blurred|private-1|example.org", visitor.content())
    picture = visitor.locator("#verdict img").first.evaluate("image => image.currentSrc")
    assert visitor.request.get(picture).status == 200

    owner.get_by_role("button", name="Stop sharing").click()
    expect(owner.locator("#share-link")).to_have_count(0)
    assert visitor.goto(link).status == visitor.request.get(picture).status == 404


def test_photos_zoom_and_the_next_is_ready_when_one_is_confirmed(owner, editor):
    submit_doubtful(owner, 2, 3)
    submit_doubtful(owner, 4)
    editor.goto("/admin/queue/")
    press(editor, "n")
    editor.wait_for_function("() => document.getElementById('preload').naturalWidth")
    preloaded = editor.locator("#preload").get_attribute("src")
    shown = editor.locator("#viewer img:visible")
    expect(shown).to_have_count(2)

    for key in "jjz":
        editor.keyboard.press(key)
    expect(shown).to_have_attribute("alt", "Photo 2")
    expect(shown).to_have_js_property("naturalWidth", 2400)
    assert shown.bounding_box()["width"] == 2400
    left = editor.locator("#viewer").evaluate("viewer => viewer.scrollLeft")
    editor.keyboard.press("ArrowRight")
    editor.wait_for_function(
        "left => document.getElementById('viewer').scrollLeft > left", arg=left
    )
    editor.keyboard.press("z")
    score_blind(editor, "5", "6")
    press(editor, "c")

    expect(shown).to_have_attribute("src", preloaded)
    score_blind(editor, *"55555")
    press(editor, "c")
    expect(owner.get_by_text("An editor confirmed this verdict")).to_be_visible()


def test_a_turn_is_replaced_and_the_open_page_follows_the_jury(owner, editor):
    submit_doubtful(owner, 5)
    editor.goto("/admin/queue/next/")
    score_blind(editor, *"55555")
    editor.locator("#edit-proposal-proposer-0-0").focus()
    press(editor, "Enter")

    expect(editor.locator("#turn .score").first).to_be_focused()
    editor.keyboard.type("1.1\n\n\n\n\nFar too kind.")
    press(editor, "Control+Enter")

    expect(editor.locator("#turn-proposal-proposer-0-0")).to_contain_text("An editor")
    expect(editor.locator("#decide")).to_contain_text("Confirm the verdict")
    expect(owner.locator("#editors")).to_contain_text("Turn replaced: Far too kind.")


def test_djangos_own_pages_work_under_the_policy(owner):
    owner.goto("/admin/")
    owner.get_by_role("navigation", name="Admin").get_by_role("link", name="Users").click()

    owner.locator("#action-toggle").check()

    expect(owner.locator(".action-select:not(:checked)")).to_have_count(0)
