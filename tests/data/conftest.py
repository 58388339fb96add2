import pytest


@pytest.fixture
def write(tmp_path):
    """Write text as UTF-8, or bytes, with no newline translation."""

    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
