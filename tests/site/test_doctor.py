import json
from dataclasses import replace

import pytest

from tests.site_fixtures import Minio, Site, bucket_env, free_port
from tests.uploads.conftest import stored_keys
from venus_site.checkup import check_bucket

ORIGIN = "http://venus.test"


def problems(bucket, origin=ORIGIN):
    return {one.subject: one.text for one in check_bucket(bucket, origin=origin) if not one.ok}


def test_a_sound_site_passes_and_the_bucket_is_left_as_it_was(tmp_path, minio):
    bucket = minio.new_bucket()

    done = Site(tmp_path, **bucket_env(bucket)).run("doctor")

    assert done.returncode == 0, done.stdout + done.stderr
    for subject in ("Database", "Bucket CORS", "Bucket privacy", "Seats genre, proposer, critic"):
        assert f"ok    {subject}" in done.stdout
    assert stored_keys(bucket) == []


def test_everything_that_is_wrong_is_named_in_one_run(tmp_path):
    closed = f"127.0.0.1:{free_port()}"
    site = Site(
        tmp_path,
        VENUS_MODLE="tiny",
        VENUS_DATABASE_URL=f"postgresql://me:hunter2@{closed}/venus",
        VENUS_REDIS_URL=f"redis://:hunter2@{closed}",
        VENUS_MAIL_URL=f"smtp://me:hunter2@{closed}",
        VENUS_MAIL_FROM="venus@example.org",
        VENUS_PUBLIC_URL=ORIGIN,
        VENUS_PROVIDER="openai",
        VENUS_MODEL="tiny",
        VENUS_BASE_URL=f"http://{closed}/v1",
        VENUS_API_KEY="hunter2",
    )

    done = site.run("doctor")

    assert done.returncode == 1
    for subject in ("Settings", "Database", "Redis", "Mail", "Seats genre, proposer, critic"):
        assert f"FAIL  {subject}" in done.stdout
    assert "The nearest is VENUS_MODEL" in done.stdout
    assert "hunter2" not in done.stdout + done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("wrong", "said"),
    [({"secret": "not the secret"}, "SignatureDoesNotMatch"), ({"name": "other"}, "NoSuchBucket")],
)
def test_a_wrong_key_or_name_is_told_apart(minio, wrong, said):
    assert said in problems(replace(minio.new_bucket(), **wrong))["Bucket"]


def test_a_bucket_that_anyone_can_read_fails(minio):
    bucket = minio.new_bucket()
    rule = {
        "Effect": "Allow",
        "Principal": "*",
        "Action": "s3:GetObject",
        "Resource": f"arn:aws:s3:::{bucket.name}/photos/*",
    }
    policy = json.dumps({"Version": "2012-10-17", "Statement": [rule]})
    bucket.client.put_bucket_policy(Bucket=bucket.name, Policy=policy)

    assert "Anyone can read" in problems(bucket)["Bucket privacy"]


def test_cors_must_allow_this_site():
    with Minio(MINIO_API_CORS_ALLOW_ORIGIN=ORIGIN) as minio:
        bucket = minio.new_bucket()

        assert problems(bucket) == {}
        assert "PUT from http://other.test" in problems(bucket, "http://other.test")["Bucket CORS"]
        assert "https to http" in problems(bucket, "https://venus.test")["Bucket CORS"]
