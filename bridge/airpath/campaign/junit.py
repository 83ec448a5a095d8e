"""A campaign as JUnit XML, for a CI server: a suite for each variant, a test for each case."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring
from xml.sax.saxutils import quoteattr

from airpath.campaign.explain import explain, replay_command
from airpath.campaign.folder import CaseResult, Manifest
from airpath.campaign.summary import CampaignResult
from airpath.core.errors import InputError
from airpath.core.files import write_text

# XML has no way to write these, not even escaped.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def check_junit_path(path: Path) -> None:
    if path.is_dir() or (path.exists() and path.suffix.lower() != ".xml"):
        raise InputError(f"{path} exists and is not an .xml file; name another with --junit")
    path.parent.mkdir(parents=True, exist_ok=True)


def write_junit(
    path: Path, result: CampaignResult, manifest: Manifest, rows: dict[str, Iterator[CaseResult]]
) -> None:
    """`rows` has each variant's, which are written as they are read."""
    check_junit_path(path)
    write_text(path, (_NOT_XML.sub("?", text) for text in _document(result, manifest, rows)))


def _document(
    result: CampaignResult, manifest: Manifest, rows: dict[str, Iterator[CaseResult]]
) -> Iterator[str]:
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name={quoteattr(result.name)}>\n'
    for name in manifest.variants:
        suite = ".".join(filter(None, [result.name, name]))
        found = next((variant for variant in result.variants if variant.name == name), None)
        flown, passed = (found.flown, found.passed) if found else (0, 0)
        errors = found.outcomes.get("error", 0) if found else 0
        left = manifest.cases // len(manifest.variants) - flown
        yield (
            f'<testsuite name={quoteattr(suite)} tests="{flown + bool(left)}" '
            f'failures="{flown - passed - errors}" errors="{errors}" skipped="{int(bool(left))}">\n'
        )
        if binary := manifest.firmware.get(name):
            properties = Element("properties")
            SubElement(properties, "property", name="firmware", value=binary.describe())
            yield _line(properties)
        for row in rows[name]:
            yield _line(_test(suite, row, manifest, result.folder))
        if left:
            # One for them all, so that a part does not pass for the whole.
            rest = Element("testcase", classname=suite, name="the other cases")
            SubElement(rest, "skipped", message=f"{left:,} not flown")
            yield _line(rest)
        yield "</testsuite>\n"
    yield "</testsuites>\n"


def _test(suite: str, row: CaseResult, manifest: Manifest, folder: Path) -> Element:
    seconds = f"{row.wall_time_s or 0:.2f}"
    test = Element("testcase", classname=suite, name=f"case {row.case}", time=seconds)
    if not row.passed:
        kind, why = "error" if row.outcome == "error" else "failure", explain(row, manifest)
        lines = [why, f"seed = {row.seed}"]
        lines += [f"{key} = {value}" for key, value in row.inputs.items() if value is not None]
        if row.fingerprint:
            lines.append(replay_command(row, manifest, folder))
        SubElement(test, kind, message=why).text = "\n".join(lines)
    return test


def _line(element: Element) -> str:
    return tostring(element, encoding="unicode") + "\n"
