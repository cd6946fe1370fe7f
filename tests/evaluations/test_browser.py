"""A real server, queue and browser. The scripted model proves the plumbing, not any critique."""

import json
import re
import signal
import sqlite3
from contextlib import closing
from itertools import count

import pytest
from playwright.sync_api import expect

from tests.evaluations.test_fixes import dark_jpeg
from tests.model_server import ModelServer
from tests.site_fixtures import jpeg_bytes

expect.set_options(timeout=30_000)
seeds = count()
REASONING = "The light is flat, but the pose holds."


@pytest.fixture(scope="module")
def server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def model(server):
    server.calls.clear()
    yield server
    server.reset()


def on(server):
    return {
        "VENUS_PROVIDER": "openai",
        "VENUS_MODEL": "scripted",
        "VENUS_BASE_URL": server.url,
        "VENUS_API_KEY": "dummy",
    }


@pytest.fixture(scope="module")
def site(start_module_site, server):
    return start_module_site(**on(server))


def signed_in(browser, site):
    context = browser.new_context(base_url=site.url)
    context.new_page().goto(site.sign_in_link)
    context.pages[0].get_by_role("button", name="Review", exact=True).wait_for()
    return context


@pytest.fixture(scope="module")
def context(browser, site):
    return signed_in(browser, site)


@pytest.fixture
def page(context):
    problems = []
    page = context.new_page()
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda line: "Security Policy" in line.text and problems.append(line.text))
    yield page
    page.close()
    assert problems == []


def submit(page, photos=1, choose=(), data=None):
    page.goto("/")
    files = [
        {"name": f"{seed}.jpg", "mimeType": "image/jpeg", "buffer": data or jpeg_bytes(seed)}
        for seed in (next(seeds) for _ in range(photos))
    ]
    page.locator("input[type=file]").first.set_input_files(files)
    expect(page.locator("input[name=photos]")).to_have_count(photos)
    for label in choose:
        page.get_by_label(label).check()
    page.get_by_role("button", name="Review", exact=True).click()
    page.wait_for_url(re.compile("/reviews/|/history/"))


def expect_five_provisional_scores(page):
    expect(page.locator("#provisional data")).to_have_text([re.compile(r"\d\.\d")] * 5)
    expect(page.locator("#provisional rect[width='0%']")).to_have_count(0)
    expect(page.locator("#verdict")).to_have_count(0)


def expect_report(page):
    expect(page.locator("#verdict")).to_be_visible()
    expect(page.locator("#stages")).to_be_visible()
    expect(page.locator("#provisional, .speaking, #stages .active")).to_have_count(0)


def test_scores_come_first_and_a_reload_or_second_tab_shows_the_same(page, context, model):
    model.reasoning = REASONING
    proposal, objection = model.hold("proposal"), model.hold("objection", midway=True)
    submit(page)
    expect(page.locator("#provisional data")).to_have_text(["–"] * 5)
    proposal.release()
    thinking = ".challenge .thinking"
    expect(page.locator(thinking)).to_have_text(REASONING)
    expect_five_provisional_scores(page)

    second = context.new_page()
    second.goto(page.url)
    expect(second.locator(thinking)).to_have_text(REASONING)
    page.reload()
    expect(page.locator(thinking)).to_have_text(REASONING)
    expect_five_provisional_scores(page)
    expect(page.locator("#timeline > li")).to_have_count(3)
    assert page.locator("#review").inner_text() == second.locator("#review").inner_text()

    objection.release()
    expect_report(page)
    expect_report(second)
    second.close()

    page.locator("#finding-2").hover()
    expect(page.locator("#mark-2")).to_have_class(re.compile("lit"))
    # The report came by the socket, and its forms must work all the same.
    first = page.url
    page.get_by_role("button", name="Get a fresh verdict").click()
    page.wait_for_url(lambda url: url != first)
    expect_report(page)


def test_the_built_in_judge_is_watched_in_the_same_way(browser, start_site, model, tmp_path):
    """It is too quick to be caught half-way, so the last seat goes to a model that is held."""
    jury = tmp_path / "jury.toml"
    seats = ("genre", "proposer", "critic")
    jury.write_text("".join(f'[seats.{seat}]\nprovider = "builtin"\n' for seat in seats))
    report = model.hold()
    page = signed_in(browser, start_site(**on(model), VENUS_JURY_FILE=jury)).pages[0]

    submit(page)
    expect_five_provisional_scores(page)
    page.reload()
    expect_five_provisional_scores(page)
    report.release()

    expect_report(page)


def test_with_no_settings_photos_are_reviewed_one_by_one(browser, start_site):
    page = signed_in(browser, start_site()).pages[0]

    submit(page, photos=2)

    expect(page.locator(".history .figure")).to_have_count(2)
    page.locator(".history a").first.click()
    expect_report(page)
    expect(page.locator("#verdict")).to_contain_text(re.compile("Judged by: built-in", re.I))


def test_cancel_hangs_up_and_a_retry_goes_on(page, model):
    objection = model.hold("objection", midway=True)
    submit(page)
    objection.wait()

    page.get_by_role("button", name="Cancel").click()

    model.wait_for(lambda: model.calls[-1].hung_up_at)
    expect(page.locator("#stopped")).to_contain_text("canceled")
    objection.release()
    page.get_by_role("button", name="Try again").click()
    expect_report(page)
    assert len(model.calls_for("proposal")) == 1


def test_a_wrong_key_says_so_and_leaves_nothing_turning(page, model):
    model.fail("bad_key", "objection")
    objection = model.hold("objection")
    submit(page)
    expect(page.locator("#stages .active")).to_have_text("Challenge")

    objection.release()

    expect(page.locator("#stopped .error")).to_contain_text("key")
    expect(page.locator(".speaking, #stages .active")).to_have_count(0)


def test_a_dropped_reply_is_replaced_not_doubled(page, model):
    model.reasoning = REASONING
    model.fail("drop", "objection")
    first, ruling = model.hold("objection", midway=True), model.hold("arbitration")
    submit(page)
    expect(page.locator(".challenge .thinking")).to_have_text(REASONING)

    first.release()

    expect(page.locator("#stages .active")).to_have_text("Ruling")
    assert page.locator("#timeline .challenge").text_content().count(REASONING) == 1
    ruling.release()
    expect(page.locator("#incidents li")).to_have_count(1)


def test_a_socket_that_falls_silent_is_replaced(page, model):
    sockets = []

    def deaf_at_first(socket):
        sockets.append(socket)
        if len(sockets) > 1:
            socket.connect_to_server()

    page.route_web_socket(re.compile("/live/"), deaf_at_first)
    page.clock.install()
    objection = model.hold("objection")
    submit(page)
    page.wait_for_load_state()
    objection.release()
    model.wait_for(lambda: model.calls_for("advice"))
    expect(page.locator("#verdict")).to_have_count(0)

    page.clock.fast_forward(16_000)

    expect_report(page)
    expect(page.locator("#offline")).to_be_hidden()


def test_a_comparison_is_ranked_and_zoomed_as_one(page, model):
    submit(page, photos=3, choose=["As a comparison", "Also comment on each photo"])

    expect(page.locator(".contact .rank")).to_have_count(3)
    # The scripted model always favors the first position, so the two orders disagree.
    expect(page.locator(".contact")).to_contain_text("Too close to call")

    left, right = page.locator(".pane img").all()
    page.locator(".pane").first.dblclick(position={"x": 100, "y": 150})
    expect(right).to_have_attribute("src", re.compile("full"))
    expect(left).to_have_attribute("style", re.compile(r"translate\([1-9].*scale\(4\)"))
    expect(right).to_have_attribute("style", left.get_attribute("style"))


def test_a_series_fits_a_phone(page, model):
    page.set_viewport_size({"width": 360, "height": 740})

    submit(page, photos=2, choose=["As a series"])

    expect(page.locator("#verdict")).to_contain_text("As one work")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_an_appeal_is_heard_live_and_outlives_kill_9(page, site, model):
    submit(page, choose=["Panel"])
    expect(page.locator("#panel")).to_contain_text("Reviewer B")
    ruling = model.hold("reassessment")

    page.get_by_text("Appeal this verdict").click()
    page.get_by_label("What did you intend").fill("The loose edge is deliberate.")
    page.get_by_role("button", name="Send the appeal").click()

    expect(page.locator("#timeline .speaking")).to_contain_text("The Evaluator scores again")
    expect_five_provisional_scores(page)
    site.kill()
    ruling.release()
    site.start()
    expect(page.locator("#appeal")).to_contain_text("First verdict")
    assert len(model.calls_for("defense")) == 1


def test_a_tried_edit_arrives_after_the_verdict_and_can_be_wiped(page, model):
    edit = {"fixes": ["Give it more light."], "edit": {"exposure": 2}}
    model.say(json.dumps(edit), "advice")

    submit(page, data=dark_jpeg())

    expect(page.locator(".wipe img + img").first).to_be_attached()
    page.get_by_label("Wipe between").first.fill("20")
    expect(page.locator(".wipe img + img").first).to_have_css("clip-path", re.compile("20%"))
    with page.expect_download() as download:
        page.get_by_role("link", name="Download at full size").first.click()
    assert download.value.suggested_filename.endswith("-edit-1.jpg")


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM], ids=lambda stop: stop.name)
def test_after_a_restart_reviews_finish_and_no_turn_is_asked_twice(page, site, model, stop):
    submit(page)
    expect_report(page)
    earlier = page.url
    model.calls.clear()
    ruling = model.hold("arbitration", midway=True)
    submit(page)
    ruling.wait()
    expect_five_provisional_scores(page)

    site.process.send_signal(stop)
    site.process.wait(30)
    expect(page.locator("#offline")).to_be_visible()
    # As if the process had died between saving the earlier review and queueing it.
    with closing(sqlite3.connect(site.data_dir / "venus.sqlite3")) as database, database:
        database.execute(
            "UPDATE evaluations_review SET state = 'submitted', run = run + 1 WHERE id = ?",
            [earlier.split("/")[-2].replace("-", "")],
        )
    ruling.release()
    site.start()

    expect_report(page)
    page.goto(earlier)
    expect_report(page)
    once = ["genre", "proposal", "objection", "strengths", "weaknesses", "advice"]
    assert sorted(model.tasks) == sorted([*once, "arbitration", "arbitration"])
    assert "Traceback" not in site.log
