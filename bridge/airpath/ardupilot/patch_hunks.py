"""Add-only diffs whose hunks are placed by a symbol, so that one set fits many ArduPilot versions.

A hunk's header names the symbol. Its lines go after the one line of code that holds it, between
two marker comments by which they are found again.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

from airpath.core.errors import InputError
from airpath.core.files import read_text

_BEGIN, _END = "// airpath: begin", "// airpath: end"
_BLOCK = re.compile(rf"^{_BEGIN}\r?\n(.*?)^{_END}\r?\n", re.MULTILINE | re.DOTALL)
_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|("(?:\\.|[^"\\\n])*")', re.DOTALL)
_HEADER = re.compile(r"@@ -0,0 \+0,(\d+) @@ (\S+)")


@dataclass(frozen=True)
class Hunk:
    target: str
    """The file, from the root of the tree."""
    symbol: str
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for line in self.lines)


def read_hunks(path: Path) -> list[Hunk]:
    hunks: list[Hunk] = []
    target, owed = "", 0
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        if owed and line.startswith("+"):
            hunks[-1].lines.append(line[1:])
            owed -= 1
        elif not owed and line.startswith("+++ b/"):
            target = line.removeprefix("+++ b/")
        elif not owed and target and (header := _HEADER.fullmatch(line)):
            hunks.append(Hunk(target, header[2]))
            owed = int(header[1])
        elif owed or (target and not line.startswith("--- a/")):
            raise InputError(f"{path}, line {number}: a hunk holds only the added lines it counts")
    if owed or not hunks:
        raise InputError(f"{path}: the patch is cut short")
    return hunks


def code_of(source: str) -> str:
    """The source with its comments blanked, and every character where it was."""
    return _COMMENT_OR_STRING.sub(lambda m: m[1] or re.sub(r"[^\n]", " ", m[0]), source)


def insert(source: str, hunk: Hunk) -> str:
    code = code_of(source)
    places = list(re.finditer(rf"(?<!\w){re.escape(hunk.symbol)}(?!\w)", code))
    if len(places) != 1:
        found = f"occurs {len(places)} times, not once" if places else "is not there"
        raise InputError(f"the symbol {hunk.symbol} {found}")
    # A call that is spread over several lines is passed whole.
    start = code.rfind("\n", 0, places[0].start()) + 1
    end = code.find("\n", start) + 1
    while end and code.count("(", start, end) > code.count(")", start, end):
        end = code.find("\n", end) + 1
    if not end:
        raise InputError(f"the line with the symbol {hunk.symbol} does not end")
    block = f"{_BEGIN}\n{hunk.text}{_END}\n"
    if source[:end].endswith("\r\n"):
        block = block.replace("\n", "\r\n")
    return source[:end] + block + source[end:]


def remove_all(source: str) -> tuple[str, list[str]]:
    """The source as it was before any `insert`, and the text of each hunk taken out."""
    clean = _BLOCK.sub("", source)
    if _BEGIN in clean or _END in clean:
        raise InputError(f"a `{_BEGIN}` or `{_END}` comment has lost its partner")
    return clean, [text.replace("\r\n", "\n") for text in _BLOCK.findall(source)]
