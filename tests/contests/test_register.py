from io import BytesIO

from PIL import Image

from contests import services
from contests.importing import file_add, read_entries, sheet_set
from contests.register import contest_register
from contests.selectors import tally
from tests.contests.conftest import SIZE, ranking, small_jpeg
from tests.site_fixtures import jpeg_bytes
from uploads.services import photo_delete
from venus.imaging import encode_jpeg

A, B, C = map(small_jpeg, range(3))
A_CROPPED = encode_jpeg(Image.open(BytesIO(A)).crop((10, 10, 300, 230)))


def statuses(contest):
    return {file: row["status"] for file, row in ranking(contest).items()}


def rule(contest, file, ruling):
    entry = contest.entries.get(file=file)
    services.entry_rule(entry=entry, ruling=ruling, by=contest.organizer)


def test_each_file_and_each_row_ends_with_a_status_and_a_reason(make_contest):
    files = {"a.jpg": A, "x/1.jpg": B, "y/1.jpg": C, "tiny.jpg": jpeg_bytes(9, (100, 80))}
    sheet = "file,title\nA.JPG,One\na.jpg,Again\ngone.jpg,Two\n1.jpg,Which\n,Blank\ntiny.jpg,Small"
    contest = make_contest(files, sheet, min_long_edge=200)
    file_add(contest=contest, path="bad.jpg", photo=None, problem="It is damaged.")
    contest_register(contest=contest)

    found = contest.entries.order_by("position").values_list("file", "status", "reason")
    assert list(found) == [
        ("a.jpg", "pending", ""),
        ("a.jpg", "duplicate", "Line 2 of the sheet has the same file."),
        ("gone.jpg", "missing", "Line 4 of the sheet names a file that is not here."),
        (
            "1.jpg",
            "missing",
            "Line 5 of the sheet could mean any of: x/1.jpg, y/1.jpg. Give the whole path.",
        ),
        ("", "missing", "Line 6 of the sheet names no file."),
        ("tiny.jpg", "ineligible", "Its long edge is 100 px, under 200."),
        ("bad.jpg", "unreadable", "It is damaged."),
        ("x/1.jpg", "pending", ""),
        ("y/1.jpg", "pending", ""),
    ]
    assert tally(contest).received == 9


def test_of_copies_with_no_sheet_the_fullest_stays(make_contest):
    contest = make_contest({"a copy.jpg": A, "a.jpg": A, "0.jpg": A_CROPPED, "b.jpg": B})

    assert statuses(contest) == {
        "a.jpg": "pending",
        "a copy.jpg": "duplicate",
        "0.jpg": "duplicate",
        "b.jpg": "pending",
    }


def test_frames_that_the_clock_tells_apart_both_stay(make_contest):
    def taken(second):
        exif = Image.Exif()
        exif.get_ifd(0x8769)[0x9003] = f"2026:05:01 10:00:0{second}"
        return jpeg_bytes(0, SIZE, exif=exif)

    contest = make_contest({"1.jpg": taken(1), "2.jpg": taken(2)})

    assert set(statuses(contest).values()) == {"pending"}


def test_a_match_across_entrants_excludes_no_one_until_a_person_decides(make_contest):
    contest = make_contest({"a.jpg": A, "b.jpg": A_CROPPED}, "file,entrant\na.jpg,Ann\nb.jpg,Ben")

    rows = ranking(contest)
    assert [(row["status"], row["needs_editor"]) for row in rows.values()] == [
        ("pending", "true")
    ] * 2
    assert "It matches a.jpg, entered by Ann." in rows["b.jpg"]["reason"]

    rule(contest, "b.jpg", "excluded")

    assert statuses(contest) == {"a.jpg": "pending", "b.jpg": "ineligible"}
    assert ranking(contest)["a.jpg"]["needs_editor"] == "false"


def test_the_limit_counts_an_entrant_however_spelled_and_passes_over_duplicates(make_contest):
    sheet = "file,entrant\na.jpg,José Li\ncopy.jpg,josé li\nb.jpg,JOSÉ  LI\nc.jpg,José Li"
    files = {"a.jpg": A, "copy.jpg": A, "b.jpg": B, "c.jpg": C}

    contest = make_contest(files, sheet, entries_per_entrant=2)

    assert list(statuses(contest).values()) == ["pending", "duplicate", "pending", "ineligible"]
    assert set(contest.entries.values_list("entrant", flat=True)) == {"José Li"}


def test_an_exclusion_can_be_undone_and_that_outlasts_a_new_sheet(make_contest, owner):
    contest = make_contest({"a.jpg": A}, min_long_edge=3000)

    rule(contest, "a.jpg", "admitted")
    sheet_set(contest=contest, rows=read_entries(b"file,title\na.jpg,Fog"), by=owner)
    contest_register(contest=contest)

    assert statuses(contest) == {"a.jpg": "pending"}
    assert (owner.pk, "Admitted a.jpg.") in contest.acts.values_list("by", "what")
    rule(contest, "a.jpg", "")
    assert statuses(contest) == {"a.jpg": "ineligible"}


def test_a_deleted_photo_leaves_its_row_missing(make_contest):
    contest = make_contest({"a.jpg": A}, "file\na.jpg")

    photo_delete(photo=contest.entries.get().photo)

    assert statuses(contest) == {"a.jpg": "missing"}
