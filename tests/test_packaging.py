"""The wheel, unpacked away from the checkout, serves pages and reviews a photo."""

import json
import shutil
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

import pytest

from tests.needs import ROOT, need
from tests.site_fixtures import jpeg_bytes

PACKAGES = ["venus", "uploads", "evaluations", "contests", "venus_site"]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    uv = shutil.which("uv", path=Path(sys.executable).parent)
    need(uv, "uv, which `make test` installs")
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", folder, ROOT], check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site-packages")
    return folder / "site-packages"


def test_the_wheel_holds_every_file_of_its_packages(installed):
    def files(folder):
        found = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
        return {path.relative_to(folder) for path in found if path.is_file()}

    for name in PACKAGES:
        assert files(ROOT / name) <= files(installed / name)
    for name in ["templates", "static"]:
        assert files(ROOT / name) == files(installed / "venus_site" / name)


def test_it_serves_and_reviews_from_there(installed, start_site):
    site = start_site(PYTHONPATH=installed)
    (site.folder / "photo.jpg").write_bytes(jpeg_bytes())
    where = [sys.executable, "-c", "import venus_site; print(venus_site.__file__)"]

    with urllib.request.urlopen(f"{site.url}/accounts/login/") as page:
        assert b"/static/venus.css" in page.read()
    in_chinese = urllib.request.Request(page.url, headers={"Accept-Language": "zh-CN"})
    with urllib.request.urlopen(in_chinese) as page:
        assert "跳到正文" in page.read().decode()
    with urllib.request.urlopen(f"{site.url}/static/venus.css") as style:
        assert style.read() == (ROOT / "static" / "venus.css").read_bytes()
    assert json.loads(site.run("review", "photo.jpg", "--json").stdout)["critique"]
    assert str(installed) in subprocess.check_output(
        where, env=site.env, cwd=site.folder, text=True
    )
