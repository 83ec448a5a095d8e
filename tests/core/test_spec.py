import resource
import subprocess
import sys

import pytest

from airpath.core.errors import InputError
from airpath.core.spec import check_format

TOO_MUCH = {
    "dotted key": ("a." * 200_000 + "a = 1", "nested deeper"),
    "quoted table": ("[" + '"\\"".' * 100_000 + "a]", "nested deeper"),
    "arrays": ("a = " + "[" * 400_000, "nested deeper"),
    "size": ("#" * 2**21, "larger than"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs an address-space limit")
@pytest.mark.parametrize(("text", "message"), TOO_MUCH.values(), ids=TOO_MUCH)
def test_an_outsize_file_is_refused_under_a_memory_cap(tmp_path, text, message):
    (tmp_path / "big.toml").write_text(text)
    code = "import pathlib, airpath.core.spec as s; s.read_toml(pathlib.Path('big.toml'))"
    done = subprocess.run(
        [sys.executable, "-c", code],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29)),
    )
    assert f"InputError: big.toml: {message}" in done.stderr


@pytest.mark.parametrize(("version", "message"), [("1", "whole number"), (2, "upgrade Airpath")])
def test_a_format_that_cannot_be_read_says_why(version, message):
    with pytest.raises(InputError, match=message):
        check_format({"format": version}, 1, "file")
