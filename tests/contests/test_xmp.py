import zipfile
from io import BytesIO

import pytest
from PIL import Image

from tests.site_fixtures import jpeg_bytes
from venus.xmp import REJECTED, Rated, Stars, embedded, write_zip

THEIRS = b"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:xap="http://ns.adobe.com/xap/1.0/" xap:Rating="1"
 xmlns:dc="http://purl.org/dc/elements/1.1/"><xap:Label>Red</xap:Label>
<dc:rights>Anna</dc:rights></rdf:Description></rdf:RDF></x:xmpmeta>"""


def archive(paths, stars=None, **options):
    out = BytesIO()
    photos = [Rated(path, stars or Stars(rating=4), jpeg_bytes) for path in paths]
    problems = write_zip(out, photos, **options)
    return zipfile.ZipFile(out), problems


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({"program": "lightroom"}, ["a/IMG_1.xmp", "b.jpg"]),
        ({"program": "darktable"}, ["a/IMG_1.CR3.xmp", "b.jpg.xmp"]),
        ({"program": "lightroom", "raw_suffix": "NEF"}, ["a/IMG_1.xmp", "b.xmp"]),
        ({"program": "darktable", "raw_suffix": ".NEF"}, ["a/IMG_1.CR3.xmp", "b.NEF.xmp"]),
    ],
)
def test_each_program_gets_the_names_that_it_reads(options, names):
    found, problems = archive(["a/IMG_1.CR3", "../b.jpg"], **options)

    assert (found.namelist(), problems) == ([*names, "README.txt"], [])


def test_a_reject_is_written_in_every_programs_terms():
    found, _ = archive(["a.NEF"], Stars(rating=REJECTED), program="darktable")

    for mark in ['Rating="-1"', 'xmpDM:pick="-1"', 'xmpDM:good="false"', 'PickLabel="1"']:
        assert mark in found.read("a.NEF.xmp").decode()


def test_clashing_names_and_formats_without_sidecars_are_reported():
    found, problems = archive(["a.CR3", "A.NEF", "b.tif"], program="lightroom")

    assert found.namelist() == ["a.xmp", "README.txt"]
    assert problems[0] == "A.NEF: A.xmp is taken by a.CR3."
    assert "b.tif" in found.read("README.txt").decode()


def test_stars_in_a_jpeg_replace_its_own_and_keep_its_credit_and_pixels():
    original = jpeg_bytes(xmp=THEIRS)

    copy = Image.open(BytesIO(embedded(original, Stars(rating=5, label="Green"))))

    theirs, ours = copy.getxmp()["xmpmeta"]["RDF"]["Description"]
    assert theirs == {"about": "", "rights": "Anna"}
    assert (ours["Rating"], ours["Label"]) == ("5", "Green")
    assert copy.tobytes() == Image.open(BytesIO(original)).tobytes()


def test_exif_stays_ahead_of_new_xmp():
    exif = Image.Exif()
    exif[0x0110] = "Box"

    copy = embedded(jpeg_bytes(exif=exif), Stars(rating=3))

    assert 0 < copy.index(b"Exif\0\0") < copy.index(b'xmp:Rating="3"')
