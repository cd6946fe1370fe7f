import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from PIL import Image

from tests.imaging.files import exif, sample, saved, scene
from venus_site.cli import main


def inspect(*arguments):
    return CliRunner().invoke(main, ["inspect", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def photo(tmp_path):
    block = exif({271: "Canon", 274: 6}, {34855: 200}, {2: (1.0, 2.0, 3.0), 4: (4.0, 5.0, 6.0)})
    path = tmp_path / "portrait.jpg"
    path.write_bytes(saved(scene(), "JPEG", exif=block))
    return path


def test_json_is_one_flat_line(photo):
    absent = ["model", "lens", "f_number", "exposure_time_s", "focal_length_mm", "capture_time"]

    assert json.loads(inspect(photo, "--json").stdout) == dict.fromkeys(absent) | {
        "file": str(photo),
        "width": 128,
        "height": 192,
        "make": "Canon",
        "iso": 200,
        "has_gps": True,
    }


def test_text_is_one_line_whatever_the_name(photo):
    odd = photo.rename(photo.with_name("two\nlines \udcff.jpg"))

    (line,) = inspect(odd).stdout.splitlines()

    assert 'width=128 height=192 make="Canon"' in line


def test_bad_files_are_named_and_the_others_go_on(photo, tmp_path):
    cut = tmp_path / "cut.jpg"
    cut.write_bytes(sample("jpeg")[:3000])

    result = inspect(cut, tmp_path / "missing.jpg", photo, "--json")

    assert result.exit_code == 1
    assert json.loads(result.stdout)["file"] == str(photo)
    assert "cut.jpg: This file is cut off" in result.stderr
    assert "missing.jpg: There is no such file" in result.stderr


def test_a_folder_gives_its_photos_in_order(tmp_path):
    for name in ("b.JPG", "a/z.png", "._b.JPG", ".cache/c.jpg", "notes.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(sample("jpeg"))
    (tmp_path / "a/loop").symlink_to(tmp_path)

    lines = inspect(tmp_path, "--json").stdout.splitlines()

    assert [json.loads(line)["file"] for line in lines] == [
        str(tmp_path / "a/z.png"),
        str(tmp_path / "b.JPG"),
    ]


def test_a_folder_without_photos_is_an_error(tmp_path):
    result = inspect(tmp_path)

    assert result.exit_code == 1
    assert "no photos in" in result.stderr


def test_the_preview_is_upright_and_bare(photo, tmp_path):
    assert inspect(photo, "--preview", tmp_path / "out.jpg").exit_code == 0

    with Image.open(tmp_path / "out.jpg") as preview:
        assert preview.size == (128, 192)
        assert not preview.getexif()


def test_the_preview_never_replaces_its_photo(photo, tmp_path):
    before = photo.read_bytes()
    (tmp_path / "link.jpg").symlink_to(photo)

    for target in (photo, tmp_path / "link.jpg"):
        assert "overwrite" in inspect(photo, "--preview", target).stderr
    assert photo.read_bytes() == before


def test_a_preview_that_cannot_be_made_says_why(photo, tmp_path):
    assert "one photo" in inspect(photo, photo, "--preview", tmp_path / "out.jpg").stderr
    assert "Cannot write" in inspect(photo, "--preview", tmp_path / "no/out.jpg").stderr


def test_a_jpeg_loads_nothing_heavy(photo):
    script = (
        "import sys; from venus_site.cli import main;"
        "main(['inspect', sys.argv[1]], standalone_mode=False);"
        "print({'numpy', 'django', 'rawpy', 'imagecodecs', 'pillow_heif'} & set(sys.modules))"
    )

    output = subprocess.check_output([sys.executable, "-c", script, photo], text=True)

    assert output.splitlines()[-1] == "set()"
