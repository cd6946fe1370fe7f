"""The organizer's journey, on a real server with the built-in judge."""

import zipfile

from playwright.sync_api import expect

from tests.contests.conftest import rows_of, small_jpeg

expect.set_options(timeout=60_000)


def download(page, name):
    with page.expect_download() as started:
        page.get_by_text(name).click()
    return started.value.path()


def test_from_a_folder_to_the_entrants_feedback(browser, start_site, tmp_path):
    folder = tmp_path / "salon"
    (folder / "late").mkdir(parents=True)
    for seed in range(5):
        (folder / f"{seed}.jpg").write_bytes(small_jpeg(seed))
    (folder / "late" / "again.jpg").write_bytes(small_jpeg(0))
    (folder / "broken.jpg").write_text("Not a photo.")
    (folder / "notes.txt").write_text("Not an entry.")
    rows = [f"{seed}.jpg;Title {seed};{name}" for seed, name in enumerate("AABCA")]
    (tmp_path / "list.csv").write_text("\n".join(["File;Title;Entrant", *rows, "gone.jpg;;D"]))
    site = start_site()
    page = browser.new_context(base_url=site.url).new_page()
    page.set_default_timeout(60_000)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(site.sign_in_link)

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    page.get_by_role("link", name="Contests").click()
    page.get_by_label("Name").fill("Spring Salon")
    press("Create")
    page.get_by_label("The call").fill("Water, in any form.")
    page.get_by_label("Entries for each entrant").fill("2")
    press("Freeze the brief")

    page.get_by_label("Choose a folder").set_input_files(folder)
    expect(page.locator("#counts")).to_contain_text("7 Received")
    page.get_by_label("Choose a sheet").set_input_files(tmp_path / "list.csv")
    expect(page.locator("#counts")).to_have_text(
        "8 Received 0 Judged 4 To be judged 1 Duplicate 1 Ineligible 1 Unreadable 1 Missing"
    )
    page.locator("li", has_text="past the limit").get_by_role("button", name="Admit").click()
    expect(page.locator("#counts")).to_contain_text("5 To be judged")

    page.get_by_role("link", name="On to the judging").click()
    expect(page.locator("#estimate")).to_contain_text("5 entries, about 1 min, at no cost")
    page.get_by_label("Shortlist").fill("2")
    press("Start the judging")
    expect(page.locator("#phase")).to_have_text("Screened")

    page.get_by_role("link", name="Score entries").click()
    page.get_by_role("link", name="Every entry").click()
    page.wait_for_url("**/?all=1")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("0")
    expect(page.locator("#left")).to_have_text("Left: 4")
    page.get_by_role("link", name="Score one by one").click()
    page.wait_for_url("**/score/*/?all=1")
    skipped = page.url
    for key in "s345":
        with page.expect_navigation():
            page.keyboard.press(key)
    assert page.url == skipped
    page.keyboard.press("9")
    expect(page.locator("#left")).to_have_text("Left: 0")

    page.get_by_role("link", name="Results").click()
    press("Finalize")
    ranked = rows_of(download(page, "Ranking, as CSV").read_bytes())
    for row, score in zip(ranked, (10, 9, 5, 4, 3), strict=False):
        assert f"Editors gave it {score}.0." in row["reason"]
    assert len(zipfile.ZipFile(download(page, "Stars, as XMP")).namelist()) == 6
    links = rows_of(download(page, "Feedback links, as CSV").read_bytes())
    entrant = browser.new_page()
    entrant.goto(next(row["link"] for row in links if row["file"] == ranked[0]["file"]))
    expect(entrant.locator("h1")).to_have_text("The results are not out yet")

    press("Release")
    expect(page.locator("#phase")).to_have_text("Released")
    entrant.reload()
    expect(entrant.locator("#outcome")).to_contain_text("Shortlisted, in place 1.")
    expect(entrant.locator("#verdict img")).to_have_js_property("naturalWidth", 320)
    assert errors == []
    assert "ERROR" not in site.log
