import pytest
from playwright.sync_api import expect

from tests.pages.addresses import addresses
from tests.pages.survey import Survey
from tests.site_fixtures import jpeg_bytes

PATIENCE = 60_000
PROMISES = {
    "axe": "axe finds nothing serious",
    "console": "the console shows no error",
    "hosts": "no other host is asked",
    "width": "nothing scrolls sideways at 360 px",
    "english": "Chinese pages hold no English",
    "focus": "the keyboard's focus can be seen",
    "motion": "nothing moves for those who ask",
}
BAD_PAGE = """<style>@keyframes fade { to { opacity: 0.9 } }</style>
<button style="width: 400px; outline: none; animation: fade 1s infinite">Untranslated</button>
<img src="http://elsewhere.invalid/a.jpg"><script>console.error("Broken")</script>"""


@pytest.fixture(scope="module")
def cookies(browser, seeded_site):
    """Of each user, once signed in."""
    found = {"visitor": []}
    for name, link in seeded_site.seeded["links"].items():
        context = browser.new_context(base_url=seeded_site.url)
        context.request.get(link)
        found[name] = context.cookies()
    return found


@pytest.fixture(scope="module")
def survey(browser, seeded_site, cookies):
    with Survey(browser, seeded_site.url, cookies) as survey:
        survey.walk(addresses(seeded_site.seeded))
    return survey


def faults(survey, kind):
    return "\n".join(f"{page}: {found}" for page, found in survey.faults[kind].items())


def test_every_route_was_reached(survey):
    assert not faults(survey, "unreached")
    assert {"account_login", "review running", "queue-item blind"} <= set(survey.visited)


@pytest.mark.parametrize("kind", PROMISES, ids=PROMISES.get)
def test_on_every_page(survey, kind):
    if found := faults(survey, kind):
        pytest.fail(found, pytrace=False)


def test_the_survey_notices_each_kind_of_fault(browser, seeded_site):
    with Survey(browser, seeded_site.url, cookies={}) as survey:
        for page in (survey.english, survey.chinese):
            page.route("**/*", lambda route: route.fulfill(body=BAD_PAGE, content_type="text/html"))

        survey.visit("bad", "/")

    assert set(survey.faults) == set(PROMISES)


def test_the_language_is_chosen_without_javascript(browser, seeded_site):
    page = browser.new_context(java_script_enabled=False, locale="zh-TW").new_page()
    address = f"{seeded_site.url}/s/{seeded_site.seeded['shares']['single']}/"
    page.goto(address)
    expect(page.get_by_role("link", name="下载海报")).to_be_visible()

    page.get_by_role("button", name="English").click()

    expect(page.get_by_role("link", name="Download the poster")).to_be_visible(timeout=PATIENCE)
    assert page.url == address


@pytest.fixture
def owner_page(browser, seeded_site, cookies):
    """For the last tests, which let the open reviews finish."""
    context = browser.new_context(base_url=seeded_site.url, locale="zh-CN")
    context.add_cookies(cookies["owner"])
    context.set_default_timeout(PATIENCE)
    yield context.new_page()
    context.close()


def test_a_screen_reader_hears_the_stages_and_none_of_the_debate(owner_page, seeded_site):
    page = owner_page
    page.goto(f"/reviews/{seeded_site.seeded['reviews']['queued']}/")
    page.evaluate("""() => {
      window.heard = [];
      const regions = "[role=status], [role=alert], [aria-live]";
      new MutationObserver((changes) => {
        const spoken = new Set(changes.map(({ target }) => target.closest(regions)));
        for (const region of spoken) if (region) heard.push(region.textContent);
      }).observe(document.body, { childList: true, subtree: true });
    }""")

    seeded_site.critic.release()
    page.locator("#verdict").wait_for()

    expect(page.locator("#announcer")).to_have_text("评审结论已出。")
    *before, _ = heard = page.evaluate("heard")
    assert len(heard) == len(set(heard)) > 1
    assert set(before) <= {"题材", "初评", "质疑", "修正", "裁定", "报告"}


def tab_to(page, name):
    control = page.get_by_role("button", name=name, exact=True)
    control.wait_for()
    for _ in range(80):
        page.keyboard.press("Tab")
        if control.evaluate("(control) => control === document.activeElement"):
            return
    pytest.fail(f"Tab never reaches {name}.")


def test_a_photo_is_reviewed_and_shared_from_the_keyboard(owner_page, seeded_site):
    page = owner_page
    seeded_site.critic.release()
    photo = {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": jpeg_bytes(99)}
    page.on("filechooser", lambda chooser: chooser.set_files(photo))
    page.goto("/")

    tab_to(page, "选择照片")
    page.keyboard.press("Enter")
    page.locator("input[name=photos]").wait_for(state="attached")
    tab_to(page, "开始评审")
    page.keyboard.press("Enter")
    page.locator("#verdict").wait_for()
    tab_to(page, "分享")
    page.keyboard.press("Enter")

    expect(page.locator("#share-link")).to_contain_text("/s/", timeout=PATIENCE)
