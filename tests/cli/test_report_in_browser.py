"""A report, opened from disk in a real browser."""

import os
import re
import shutil
import subprocess

import pytest

import airpath

BROWSER = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


@pytest.mark.skipif(not BROWSER, reason="needs Chromium or Chrome on PATH")
def test_the_plots_are_drawn_offline_and_a_name_stays_text(tmp_path):
    name = "<img src=x onerror=\"document.title='ran'\">"
    options = {"autopilot": "builtin", "time_limit_s": 5, "changes": {"name": name}}
    report = airpath.fly(out=tmp_path / "run", **options).run_dir / "report.html"
    command = [BROWSER, *QUIET.split(), f"--user-data-dir={tmp_path / 'profile'}"]
    command += ["--host-resolver-rules=MAP * ~NOTFOUND", "--dump-dom", report.as_uri()]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")
    page = subprocess.run(command, capture_output=True, text=True, timeout=300).stdout
    drawn = re.sub(r"<script.*?</script>", "", page, flags=re.S)
    assert drawn.count('class="js-line"') > 10
    assert "<h1>&lt;img" in drawn and "<title>ran" not in drawn
