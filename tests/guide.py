"""The code in docs/teaching.md, for the tests that run it."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import dedent

GUIDE = Path(__file__).parents[1] / "docs" / "teaching.md"

_PIECE = re.compile(
    r"^ *```(?P<language>\w*)\n(?P<code>(?s:.*?))^ *```$"
    r"|^#+ (?P<heading>.+)"
    # A command with no arguments is only being named.
    r"|`(?P<command>(?:ttt-edu|nbgrader|pip|python|sudo)\s[^`\s]+\s[^`]+)`(?: \|(?P<cells>.*))?",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Block:
    """A fenced block, or a command in a sentence or a table.

    `output` is what the guide says that it prints: the lines of an `output` block below it, or the
    code in the rest of its row.
    """

    heading: str
    language: str
    text: str
    output: tuple[str, ...] = ()


def read_blocks(page: str) -> list[Block]:
    found, heading = [], ""
    for piece in _PIECE.finditer(page):
        if piece["heading"]:
            heading = piece["heading"]
        elif piece["command"]:
            printed = re.findall("`(.+?)`", piece["cells"] or "")
            found.append(Block(heading, "sh", " ".join(piece["command"].split()), tuple(printed)))
        elif piece["language"] == "output":
            found[-1] = replace(found[-1], output=tuple(piece["code"].splitlines()))
        else:
            found.append(Block(heading, piece["language"], dedent(piece["code"])))
    return found


BLOCKS = read_blocks(GUIDE.read_text("utf-8"))


def blocks(heading: str) -> list[Block]:
    """The code between this heading and the next one, in order."""
    found = [block for block in BLOCKS if block.heading == heading]
    assert found, f"The guide has no code under {heading!r}."
    return found
