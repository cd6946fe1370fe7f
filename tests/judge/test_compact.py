import numpy as np
import pytest

from venus.jurors.builtin import compact

NAME = "encoder.layers.0.mlp.fc1.weight"
MATRIX = np.random.default_rng(0).normal(size=(48, 64)).astype(np.float32)


@pytest.fixture(autouse=True)
def small_model(monkeypatch):
    monkeypatch.setattr(compact, "tensors", lambda weights: {NAME: weights, "bias": weights[0]})


def test_rounded_weights_give_nearly_the_same_product():
    tensors = compact.compacted(MATRIX)
    token = np.random.default_rng(1).normal(size=64)

    turned = (token.reshape(-1, compact.BLOCK) @ compact.rotation()).ravel()
    product = turned @ tensors[NAME] * tensors[f"{NAME}.step"]

    assert np.linalg.norm(product - MATRIX @ token) < 0.02 * np.linalg.norm(product)
    assert 2 * 255 * int(np.abs(tensors[NAME]).max()) < 2**15


def test_they_are_made_once(tmp_path):
    made = compact.kept_in(tmp_path, lambda: MATRIX)

    np.testing.assert_equal(compact.kept_in(tmp_path, pytest.fail), made)
    assert [path.name for path in tmp_path.iterdir()] == [compact.COMPACT_FILE]


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:900], lambda data: data[:900] + b"??" + data[902:]],
)
def test_a_damaged_copy_is_made_again(tmp_path, damage):
    made = compact.kept_in(tmp_path, lambda: MATRIX)
    path = tmp_path / compact.COMPACT_FILE
    path.write_bytes(damage(path.read_bytes()))

    np.testing.assert_equal(compact.kept_in(tmp_path, lambda: MATRIX), made)
    np.testing.assert_equal(compact.kept_in(tmp_path, pytest.fail), made)


def test_a_folder_that_cannot_be_written_still_serves(tmp_path):
    assert NAME in compact.kept_in(tmp_path / "missing", lambda: MATRIX)
