"""`ttt-edu init`: copy the course out of the package."""

from argparse import ArgumentParser, Namespace, _SubParsersAction
from pathlib import Path

from ttt_edu.cli import shipped
from ttt_edu.cli.copies.copying import finish_copy, start_copy
from ttt_edu.cli.copies.finding import WITHHELD, is_clone, is_course, is_handout
from ttt_edu.cli.copies.opening import FIRST_LESSON, Opening
from ttt_edu.cli.copies.trusting import trust_shipped
from ttt_edu.cli.lab import how_to_open


def add_command(commands: "_SubParsersAction[ArgumentParser]") -> None:
    parser = commands.add_parser(
        "init",
        help="copy the course into a folder",
        description="Copy the course, as shipped, into DIR. Files that are already there are kept.",
    )
    parser.add_argument("folder", metavar="DIR", type=Path)
    add = parser.add_mutually_exclusive_group().add_argument
    add(
        "--no-solutions",
        dest="solutions",
        action="store_const",
        const=False,
        help="make a copy for students: leave out solutions/, now and whenever it is opened",
    )
    add("--solutions", action="store_const", const=True, help="add solutions/ to an existing copy")
    parser.set_defaults(run=run)


def run(options: Namespace) -> None:
    folder = options.folder.expanduser()
    place = folder.resolve()
    if is_clone(place):
        raise ValueError(f"{place} holds the course's sources. Name a new folder for the copy.")
    if place.name in shipped.FOLDERS and is_course(place.parent):
        raise ValueError(f"{folder} is part of the course in {place.parent}. Name another folder.")
    start_copy(folder, options.solutions)
    tally = finish_copy(folder)
    print(
        f"Copied {tally.copied} files to {folder}"
        + (f", and kept {tally.kept} already there." if tally.kept else ".")
    )
    trust_shipped(folder)
    if tally.lost:
        raise ValueError(shipped.explain_lost(tally.lost))
    if (folder / WITHHELD).exists():
        print(f"The solutions are left out for as long as {WITHHELD} is there.")
    elif is_handout(folder):
        print("This copy has no solutions. --solutions adds them.")
    print(how_to_open(Opening(folder, FIRST_LESSON)))
