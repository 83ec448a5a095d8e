import pytest

from airpath.aircraft import load_aircraft


@pytest.fixture
def write(tmp_path):
    def to_file(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8", newline="")
        return tmp_path / name

    return to_file


@pytest.fixture
def variant(write):
    """Loads some TOML that extends the default TerraHawk, or another file."""

    def load(text, name="mine.toml", extends="terrahawk-c24b-w78"):
        return load_aircraft(write(name, f'extends = "{extends}"\n{text}'))

    return load
