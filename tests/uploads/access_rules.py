from tests.access import ANYONE, NOBODY, OWNER, SIGNED_IN, Rule
from tests.site_fixtures import jpeg_bytes
from uploads.services import transfers


def arrange(world):
    data = jpeg_bytes(seed=1)
    upload = transfers.upload_begin(owner=world.owner, name="new.jpg", size=len(data))
    ticket = transfers.part_sign(upload=upload, number=0).url.rpartition("/")[2]
    world.args |= {"upload_id": upload.pk, "number": 0, "ticket": ticket}


RULES = {
    "upload-begin": Rule(SIGNED_IN, "POST"),
    "upload-sign": Rule(OWNER, "POST"),
    "upload-finish": Rule(OWNER, "POST"),
    "upload-cancel": Rule(OWNER, "POST"),
    # As at a bucket, the signature is the permission.
    "upload-put": [Rule(ANYONE, "PUT"), Rule(NOBODY, "PUT", args={"ticket": "unsigned"})],
    "photos": Rule(SIGNED_IN),
    "photo-image": [Rule(OWNER), Rule(OWNER, args={"rendition": "full"})],
    "photo-original": Rule(OWNER),
    "photo-delete": Rule(OWNER, "GET POST"),
}
