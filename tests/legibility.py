"""Read a picture's text back from its SVG, and see that none of it overlaps."""

import re
from itertools import combinations
from xml.etree import ElementTree

from ttt_edu._display import svg


def texts(picture):
    """Each piece of text with its box, read back from the SVG."""

    def find(element, dx, dy):
        if shift := re.fullmatch(r"translate\((\S+) (\S+)\)", element.get("transform", "")):
            dx, dy = dx + float(shift[1]), dy + float(shift[2])
        if element.tag.endswith("}text") and element.text:
            size = float(element.get("font-size", 13))
            width = svg.text_width(element.text, size, element.get("font-weight") == "bold")
            x, y = float(element.get("x")), float(element.get("y"))
            x -= width * {"middle": 0.5, "end": 1}.get(element.get("text-anchor"), 0)
            left, top, right, bottom = x, y - 0.75 * size, x + width, y + 0.1 * size
            if element.get("transform") == "rotate(-90)":
                left, top, right, bottom = top, -right, bottom, -left
            yield element.text, (dx + left, dy + top, dx + right, dy + bottom), size
        for child in element:
            yield from find(child, dx, dy)

    return list(find(ElementTree.fromstring(picture.svg), 0, 0))


def words(picture):
    return [text for text, _, _ in texts(picture)]


def assert_legible(picture):
    found = texts(picture)
    for text, (left, top, right, bottom), size in found:
        assert size >= 13
        assert left >= 0 and top >= 0 and right <= picture.width and bottom <= picture.height, text
    for (one, a, _), (other, b, _) in combinations(found, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1], (one, other)
