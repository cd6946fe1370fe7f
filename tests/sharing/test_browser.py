from playwright.sync_api import expect

from tests.site_fixtures import jpeg_bytes


def test_share_visit_on_a_phone_without_scripts_and_stop(browser, start_site):
    site = start_site()
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    page, complaints = context.new_page(), []
    page.on("console", lambda line: line.type == "error" and complaints.append(line.text))
    page.goto(site.sign_in_link)
    file = {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": jpeg_bytes(size=(1800, 1200))}
    page.locator("input[type=file]").first.set_input_files(file)
    page.get_by_role("button", name="Review", exact=True).click()

    page.get_by_role("button", name="Share").click(timeout=60_000)
    link = page.locator("#share-link").inner_text()
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == link
    page.get_by_text("Title, expiry").click()
    page.get_by_label("Title").fill("W" * 100)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_label("Title")).to_be_hidden()

    phone = browser.new_page(viewport={"width": 320, "height": 640}, java_script_enabled=False)
    phone.goto(link)
    expect(phone.locator("#verdict h1")).to_have_text("W" * 100)
    assert phone.evaluate("document.documentElement.scrollWidth") == 320
    assert phone.locator("#verdict img").bounding_box()["width"] > 319
    with phone.expect_download() as download:
        phone.get_by_role("link", name="Download the poster").click()
    assert download.value.suggested_filename == "venus-poster.jpg"
    picture = site.url + phone.locator("#verdict img").get_attribute("src")

    page.get_by_role("button", name="Stop sharing").click()
    expect(page.locator("#share-link")).to_have_count(0)
    assert phone.goto(picture).status == 404
    assert phone.go_back().status == 404
    assert complaints == []
