"""`venus contest` as a real process."""

import sqlite3
import zipfile
from contextlib import closing
from subprocess import DEVNULL

import pytest
from click.testing import CliRunner

from contests.briefs import read_brief
from tests.contests.conftest import rows_of, small_jpeg
from tests.site_fixtures import Site, jpeg_bytes
from venus.errors import Refused
from venus_site.cli import main

COMMAND = ["contest", "entries", "--out", "ranked.csv"]


def folder_of(site, count):
    folder = site.folder / "entries"
    (folder / "sub").mkdir(parents=True)
    for seed in range(count):
        (folder / f"{seed}.jpg").write_bytes(small_jpeg(seed))
    return folder


def ranked(site):
    return {row["file"]: row for row in rows_of((site.folder / "ranked.csv").read_bytes())}


def verdicts(site):
    """How many the jury has given on single entries."""
    with closing(sqlite3.connect(site.data_dir / "venus.sqlite3")) as database:
        query = "SELECT count(*) FROM evaluations_verdictversion WHERE total IS NOT NULL"
        return database.execute(query).fetchone()[0]


def test_it_screens_a_folder_and_on_a_second_run_judges_only_what_changed(tmp_path):
    site = Site(tmp_path)
    folder = folder_of(site, 3)
    (folder / "sub" / "copy.jpg").write_bytes(small_jpeg(0))
    (folder / "tiny.jpg").write_bytes(jpeg_bytes(8, (90, 60)))
    (folder / "cut.jpg").write_bytes(small_jpeg(9)[:900])
    (folder / "notes.txt").write_text("Not an entry.")
    (folder / ".hidden.jpg").write_text("Nor this.")
    sheet = "Salon;\r\nFile;Entrant\r\n0.JPG;Zoë\r\ngone.jpg;Ben\r\n"
    (tmp_path / "list.csv").write_bytes(sheet.encode("cp1252"))
    (tmp_path / "brief.toml").write_text("[rules]\nmin_long_edge = 200")
    command = [*COMMAND, "--entries", "list.csv", "--brief", "brief.toml"]

    first = site.run(*command, "--xmp", "stars.zip", "--xmp-for", "digikam")

    assert first.returncode == 1, first.stderr
    assert "cut.jpg: " in first.stderr
    assert (
        "7 received: 3 judged, 1 duplicate, 1 ineligible, 1 unreadable, 1 missing" in first.stdout
    )
    assert ranked(site)["0.jpg"]["entrant"] == "Zoë"
    assert ranked(site)["sub/copy.jpg"]["reason"] == "It is the same file as 0.jpg."
    assert b'Rating="5"' in zipfile.ZipFile(tmp_path / "stars.zip").read("0.jpg.xmp")

    (folder / "cut.jpg").write_bytes(small_jpeg(9))
    (folder / "gone.jpg").write_bytes(small_jpeg(10))
    (folder / "1.jpg").write_bytes(small_jpeg(11))
    (folder / "2.jpg").unlink()
    second = site.run(*command)

    assert second.returncode == 0, second.stderr
    judged = {file for file, row in ranked(site).items() if row["rank"]}
    assert judged == {"0.jpg", "1.jpg", "cut.jpg", "gone.jpg"}
    assert "2.jpg" not in ranked(site)
    assert verdicts(site) == 6


def test_beside_a_server_and_across_a_kill_each_entry_is_judged_once(start_site, model_server):
    site = start_site(
        VENUS_PROVIDER="openai",
        VENUS_MODEL="scripted",
        VENUS_BASE_URL=model_server.url,
        VENUS_API_KEY="dummy",
    )
    folder_of(site, 3)
    (site.folder / "call.txt").write_text("Water, in any form.")
    command = [*COMMAND, "--brief", "call.txt"]
    gate = model_server.hold("weighing")
    process = site.spawn(*command, stdout=DEVNULL, stderr=DEVNULL)
    try:
        gate.wait(calls=6, timeout=120)
        assert "is at work on this folder" in site.run(*command).stderr
    finally:
        process.kill()
        process.wait()
    gate.release()

    again = site.run(*command)

    assert again.returncode == 0, again.stderr
    assert [row["rank"] for row in ranked(site).values()] == ["1", "2", "3"]
    assert verdicts(site) == 3
    assert [len(model_server.calls_for(task)) for task in ("draft", "proposal")] == [1, 6]
    assert "ERROR" not in site.log


@pytest.mark.parametrize("out", ["list.csv", "entries/0.jpg", "accounts.csv"])
def test_it_replaces_no_file_of_the_users(tmp_path, monkeypatch, out):
    monkeypatch.setattr("venus_site.startup.open_site", lambda: None)
    monkeypatch.chdir(tmp_path)
    folder_of(Site(tmp_path), 1)
    (tmp_path / "list.csv").write_text("file\n0.jpg")
    (tmp_path / "accounts.csv").write_text("rent,900")
    before = (tmp_path / out).read_bytes()

    result = CliRunner().invoke(main, ["contest", "entries", "--entries", "list.csv", "--out", out])

    assert "is a file of yours" in result.stderr
    assert (tmp_path / out).read_bytes() == before


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.toml", '[[criteria]]\r\nname = "Été"\r\nweight = 3'),
        ("a.txt", '[[criteria]]\nname = "Été"\nweight = 3'),
        ("a.json", '{"criteria": [{"name": "Été", "weight": 3}]}'),
    ],
)
def test_a_filled_in_form_is_read_as_one(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode("utf-8-sig"))

    assert [(c.name, c.weight) for c in read_brief(tmp_path / name).criteria] == [("Été", 3)]


def test_a_misspelled_rule_is_refused_and_not_ignored(tmp_path):
    (tmp_path / "a.toml").write_text("[rules]\nmin_longedge = 2000")

    with pytest.raises(Refused, match=r"rules\.min_longedge"):
        read_brief(tmp_path / "a.toml")
