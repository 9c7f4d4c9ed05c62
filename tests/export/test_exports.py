import os
import re
import shutil
import subprocess

import matplotlib
import numpy as np
import pytest
from PIL import Image

from ttt_edu import Board, Nim, Tree, trace
from ttt_edu._display import svg, theme
from ttt_edu._display.charts import line_chart
from ttt_edu._display.picture import Picture
from ttt_edu._export.marks import Label, read_marks
from ttt_edu.search import alphabeta, minimax

NAMES = ["<b>", 'a"b', "$x$", "\\", "é", "%#&_{}^~", "--", "Ж"]
FORMATS = [".svg", ".png", ".pdf", ".tex", ".gif", ".html", ".dot"]
SEARCH = trace(alphabeta, Tree([[3, 12], [2, 4]]))


def labels(*words):
    body = "".join(svg.text(word, 100, 20 + 20 * row) for row, word in enumerate(words))
    return Picture(body, 200, 40 + 20 * len(words), "Names")


def pixels(picture, tmp_path):
    picture.save(tmp_path / "picture.png")
    with Image.open(tmp_path / "picture.png") as image:
        return np.asarray(image)


def holds(image, colour):
    return (image == list(bytes.fromhex(colour[1:]))).all(axis=-1)


def frames(path):
    with Image.open(path) as film:
        for number in range(film.n_frames):
            film.seek(number)
            yield np.asarray(film.convert("RGB")), film.info["duration"]


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_search_saves_with_no_programs_and_the_same_bytes_each_time(
    suffix, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", "")
    first, second = tmp_path / f"a{suffix}", tmp_path / f"é b{suffix.upper()}"
    SEARCH.save(first)
    with matplotlib.rc_context({"text.usetex": True, "savefig.bbox": "tight", "font.size": 30}):
        SEARCH.save(str(second))
    sign = {".svg": b"<svg", ".png": b"PNG", ".pdf": b"%PDF", ".tex": b"tikzpicture"}
    sign |= {".gif": b"GIF89a", ".html": b"<script", ".dot": b"digraph"}
    assert sign[suffix] in first.read_bytes()
    assert first.read_bytes() == second.read_bytes()
    assert len(list(tmp_path.iterdir())) == 2


def test_shapes_land_where_the_svg_puts_them(tmp_path):
    square = svg.rect(0, 0, 10, 5)
    body = svg.element(
        "g", square, fill="#ff0000", transform="translate(40 10) rotate(90) scale(2)"
    )
    body += svg.element("circle", cx=70, cy=30, r=10, fill="#0000ff")
    body += svg.group(svg.rect(0, 40, 10, 10, fill="#000000"), opacity=0.5)
    body += svg.path("M20 45h40", "#00ff00", 2, stroke_dasharray="10")
    image = pixels(Picture(body, 100, 50, "Shapes"), tmp_path)
    assert image.shape == (100, 200, 3)
    rows, columns = holds(image, "#ff0000").nonzero()
    assert (columns.min(), columns.max(), rows.min(), rows.max()) == (60, 79, 20, 59)
    assert (image[:80, 100:, 0] < 128).sum() == pytest.approx(np.pi * 20**2, rel=0.02)
    assert image[90, 10, 0] == pytest.approx(128, abs=2)
    assert list(holds(image, "#00ff00")[90, 50:130:20]) == [True, False, True, False]


@pytest.mark.parametrize(("anchor", "share"), [("start", 0), ("middle", 0.5), ("end", 1)])
def test_text_keeps_its_anchor_and_its_room(anchor, share, tmp_path):
    words = "α=3 ≥ β=2"
    picture = Picture(svg.text(words, 100, 15, anchor=anchor, bold=True), 200, 30, "")
    inked = (pixels(picture, tmp_path) < 200).any(axis=(0, 2)).nonzero()[0] / 2
    width = inked.max() - inked.min()
    assert inked.min() + share * width == pytest.approx(100, abs=2)
    assert 40 < width < svg.text_width(words, bold=True) + 3


def test_a_chart_converts_with_its_lines_and_markers(tmp_path):
    chart = line_chart([1, 2, 3], {"a": [1, 4, 9], "b": [9, 4, 1]}, x_label="x", y_label="y")
    image = pixels(chart, tmp_path)[60:]  # Below the legend.
    for colour, slope in [(theme.X_COLOUR, -1), (theme.O_COLOUR, 1)]:
        assert np.corrcoef(*holds(image, colour).nonzero())[0, 1] * slope > 0.9


def test_names_stay_text(tmp_path):
    picture = labels(*NAMES)
    assert [mark.text for mark in read_marks(picture) if isinstance(mark, Label)] == NAMES
    picture.save(tmp_path / "names.tex")
    source = (tmp_path / "names.tex").read_text(encoding="utf-8")
    assert re.findall(r"^\\node.* at \S+ \{(.*)\};$", source, re.M) == [
        r"\textless{}b\textgreater{}",
        r"a\textquotedbl{}b",
        r"\$x\$",
        r"\textbackslash{}",
        "é",
        r"\%\#\&\_\{\}\textasciicircum{}\textasciitilde{}",
        "-{}-{}",
    ]
    assert "% Ж\n\\path[fill=" in source
    ink = [(pixels(labels(word), tmp_path) < 128).sum() for word in ("x", "$x$")]
    assert ink[1] > 2.5 * ink[0]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler to read the PDF")
def test_names_can_be_copied_out_of_a_pdf(tmp_path):
    labels(*NAMES).save(tmp_path / "names.pdf")
    command = ["pdftotext", "-raw", "-enc", "UTF-8", tmp_path / "names.pdf", "-"]
    assert subprocess.check_output(command).decode().split() == NAMES


@pytest.mark.filterwarnings("error")
def test_a_letter_that_the_font_lacks_comes_from_another(tmp_path):
    assert (pixels(labels("𝒜"), tmp_path) < 128).any()


def test_a_gif_shows_a_cut_only_once_it_is_made_and_lingers_there(tmp_path):
    SEARCH.save(tmp_path / "search.gif")
    images, pauses = zip(*frames(tmp_path / "search.gif"), strict=True)
    above_legend = [image[: int(len(image) * 0.8)] for image in images]
    has_cut = [holds(image, theme.CUT_TINT).sum() > 500 for image in above_legend]
    has_line = [holds(image, theme.BEST).sum() > 500 for image in above_legend]
    # Six nodes are entered, five are left for their parent, three return, and one is cut.
    assert len(images) == 6 + 5 + 3 + 1
    assert has_cut == [False] * 11 + [True] * 4
    assert has_line == [False] * 14 + [True]
    assert pauses[11] > pauses[10] == pauses[12]
    assert all(holds(image, theme.PAPER).mean() > 0.4 for image in images)


def test_other_games_and_failed_searches_can_be_filmed(tmp_path):
    def broken(position):
        return broken(position.play(position.moves[0]))

    searches = [trace(minimax, Nim(1, 2)), trace(broken, Board("XOX/XOO/..."))]
    for search in [*searches, trace(minimax, Tree([7]))]:
        search.save(tmp_path / "search.gif")
        assert len(list(frames(tmp_path / "search.gif"))) >= 3


@pytest.mark.parametrize("suffix", FORMATS)
def test_depth_and_focus_reach_every_format(suffix, tmp_path):
    contents = set()
    for options in ({"depth": 1}, {"depth": 0}, {"depth": 1, "focus": (1,)}):
        SEARCH.save(tmp_path / f"a{suffix}", **options)
        contents.add((tmp_path / f"a{suffix}").read_bytes())
    assert len(contents) == 3


def test_what_is_too_large_is_refused_with_another_way(tmp_path):
    with pytest.raises(ValueError, match=r"too large for a \.gif.*\.html"):
        trace(minimax, Tree(list(range(256)), branching=2)).save(tmp_path / "a.gif", depth=8)
    with pytest.raises(ValueError, match=r"too large for a \.png.*\.pdf"):
        Picture("", 100_000, 500, "").save(tmp_path / "a.png")
    assert not list(tmp_path.iterdir())


def test_a_bad_name_is_explained(tmp_path):
    (tmp_path / "folder.png").mkdir()
    with pytest.raises(ValueError, match=r"'a\.jpg'.*\.png.*\.gif"):
        SEARCH.save(tmp_path / "a.jpg")
    with pytest.raises(ValueError, match=r"'a\.gif'.*\.pdf"):
        SEARCH.draw().save(tmp_path / "a.gif")
    with pytest.raises(FileNotFoundError, match="no folder"):
        SEARCH.save(tmp_path / "missing" / "a.png")
    with pytest.raises(IsADirectoryError, match="is a folder"):
        SEARCH.save(tmp_path / "folder.png")


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_earlier_file(suffix, failure, tmp_path, monkeypatch):
    def fail(_descriptor):
        raise failure

    target = tmp_path / f"a{suffix}"
    target.write_bytes(b"earlier")
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(type(failure)):
        SEARCH.save(target, depth=0)
    assert target.read_bytes() == b"earlier"
    assert list(tmp_path.iterdir()) == [target]


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and Unix permissions")
def test_saving_over_a_file_keeps_its_link_and_its_permissions(tmp_path):
    target, link = tmp_path / "a.svg", tmp_path / "link.svg"
    target.touch(0o600)
    link.symlink_to(target)
    SEARCH.save(link)
    assert link.is_symlink() and target.read_bytes().startswith(b"<svg")
    assert target.stat().st_mode & 0o777 == 0o600
