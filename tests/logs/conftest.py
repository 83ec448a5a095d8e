from itertools import count

import pytest

import scripted_log as script
from airpath.logs import read_log


@pytest.fixture
def read(tmp_path):
    """Reads bytes, or the records that `scripted_log.as_binary` takes, as a log."""
    numbers = count()

    def from_file(content, name="flight.bin", **options):
        path = tmp_path / f"{next(numbers)}-{name}"
        path.write_bytes(content if isinstance(content, bytes) else script.as_binary(content))
        return read_log(path, **options)

    return from_file
