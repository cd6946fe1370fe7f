import pytest
from PIL import Image

from tests.needs import need, shared
from venus.engine import Engine
from venus.jurors.builtin import BuiltinJudge


@pytest.fixture(scope="session")
def sample():
    folder = shared("quality") / "sample" / "images"

    def load(name, long_edge=1024):
        image = Image.open(folder / f"{name}.jpg").convert("RGB")
        image.thumbnail((long_edge, long_edge), Image.Resampling.LANCZOS)
        return image

    return load


@pytest.fixture
def measuring(tmp_path):
    """A jury without the image model."""
    return Engine(builtin=BuiltinJudge(tmp_path, download=False))


@pytest.fixture(scope="session")
def seeing():
    """A jury with the image model, which is fetched into the user's cache if need be."""
    engine = Engine()
    engine.review_sync(Image.new("RGB", (8, 8)))
    need(engine.builtin.loaded, "the SigLIP2 weights")
    return engine
