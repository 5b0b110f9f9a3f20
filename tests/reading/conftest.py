import pytest
from django.utils import translation

from monitoring.reading import open_file
from tests.reading.files import posts_of


@pytest.fixture(autouse=True)
def english():
    with translation.override(None):
        yield


@pytest.fixture
def save(tmp_path):
    def save(content, name="posts.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(save):
    def read(content, name="posts.csv", **options):
        return posts_of(open_file(save(content, name), **options))

    return read
