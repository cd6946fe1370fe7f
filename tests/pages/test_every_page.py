import pytest
from playwright.sync_api import expect

from tests.pages.survey import Survey
from tests.site_fixtures import jpeg_bytes

PATIENCE = 60_000


@pytest.fixture(scope="module")
def survey(browser, seeded_site):
    return Survey(browser, seeded_site).walk()


def faults(survey, kind):
    return "\n".join(f"{page}: {found}" for page, found in survey.faults[kind].items())


def test_every_route_was_reached(survey):
    assert not faults(survey, "unreached")
    assert {"account_login", "review running", "queue-item blind"} <= set(survey.visited)


@pytest.mark.parametrize(
    "kind",
    [
        pytest.param("axe", id="axe finds nothing serious"),
        pytest.param("console", id="the console shows no error"),
        pytest.param("hosts", id="no other host is asked"),
        pytest.param("width", id="nothing scrolls sideways at 360 px"),
        pytest.param("english", id="Chinese pages hold no English"),
        pytest.param("focus", id="the keyboard's focus can be seen"),
        pytest.param("motion", id="nothing moves for those who ask"),
    ],
)
def test_on_every_page(survey, kind):
    if found := faults(survey, kind):
        pytest.fail(found, pytrace=False)


def test_the_language_is_chosen_without_javascript(browser, seeded_site):
    page = browser.new_context(java_script_enabled=False, locale="zh-TW").new_page()
    address = f"{seeded_site.url}/s/{seeded_site.seeded['shares']['single']}/"
    page.goto(address)
    expect(page.get_by_role("link", name="下载海报")).to_be_visible()

    page.get_by_role("button", name="English").click()

    expect(page.get_by_role("link", name="Download the poster")).to_be_visible(timeout=PATIENCE)
    assert page.url == address


@pytest.fixture
def owner_page(browser, seeded_site):
    """For the last tests, which let the open reviews finish."""
    context = browser.new_context(base_url=seeded_site.url, locale="zh-CN")
    context.request.get(seeded_site.seeded["owner_links"].pop())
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
