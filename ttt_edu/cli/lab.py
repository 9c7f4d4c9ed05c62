"""`ttt-edu lab`: open the course in JupyterLab."""

import os
from argparse import ArgumentParser, Namespace, _SubParsersAction
from pathlib import Path
from urllib.parse import quote

from ttt_edu.cli.copies.finding import DEFAULT_COPY
from ttt_edu.cli.copies.opening import Opening, prepare, prepare_sources

# JupyterLab's flags that take no value, so that a word after one is our PATH.
_SWITCHES = {"--no-browser", "--allow-root", "--debug", "-y", "--custom-css", "--collaborative"}

# Each setting, with the other spellings by which a user may override it.
_DEFAULTS = {
    "--ServerApp.ip=127.0.0.1": ["--ip"],
    "--ServerApp.contents_manager_class=ttt_edu.cli.server.reopening.Contents": [],
    # The next three keep JupyterLab from reaching for the internet.
    "--LabApp.news_url=None": [],
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate": [],
    "--LabApp.extension_manager=readonly": [],
}


def add_command(commands: "_SubParsersAction[ArgumentParser]") -> None:
    parser = commands.add_parser(
        "lab",
        usage="ttt-edu lab [PATH] [--solutions | --sources] [JupyterLab's flags]",
        help="open the course in JupyterLab",
        description=(
            "Open the copy of the course that PATH is part of or holds, and add any lesson or "
            "exercise that it lacks. PATH is a folder or a notebook, and is the current folder "
            f"if left out. Where there is no copy, make one: in PATH, or else in {DEFAULT_COPY}. "
            "Other flags, such as --port 9999, go to JupyterLab."
        ),
        allow_abbrev=False,
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--solutions", action="store_const", const=True, help="add solutions/ to an existing copy")
    add("--sources", action="store_true", help="open a clone's own files, to write the course")
    parser.set_defaults(run=run)


def run(options: Namespace) -> None:
    path, flags = split_arguments(options.arguments)
    opening = prepare_sources(path) if options.sources else prepare(path, options.solutions)
    if is_on_a_hub() and not flags:  # The student's browser could not reach a second server.
        print(how_to_open(opening))
        return
    print(f"Opening the course in {opening.folder}. Press Ctrl+C twice here to stop.", flush=True)
    # A "python3" kernel registered by some other installation would not have this package.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    os.chdir(opening.folder)

    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(jupyter_arguments(opening, flags))


def is_on_a_hub() -> bool:
    return "JUPYTERHUB_USER" in os.environ


def how_to_open(opening: Opening) -> str:
    if is_on_a_hub():
        return f"Open {opening.folder / opening.file} in this hub's file browser."
    return f'Open the course with: ttt-edu lab "{opening.folder}"'


def split_arguments(arguments: list[str]) -> tuple[Path | None, list[str]]:
    """Tell PATH from the flags. In `--port 9999`, 9999 is not a folder."""
    for place, argument in enumerate(arguments):
        before = arguments[place - 1] if place else "="
        is_value = before.startswith("-") and "=" not in before and before not in _SWITCHES
        if not argument.startswith("-") and not is_value:
            return Path(argument).expanduser(), arguments[:place] + arguments[place + 1 :]
    return None, arguments


def jupyter_arguments(opening: Opening, flags: list[str]) -> list[str]:
    defaults = {
        **_DEFAULTS,
        f"--LabApp.default_url=/lab/tree/{quote(opening.file)}": [],
        f"--ServerApp.root_dir={opening.folder}": ["--notebook-dir"],
    }
    given = {flag.split("=")[0] for flag in flags}
    return [
        setting
        for setting, aliases in defaults.items()
        if given.isdisjoint([setting.split("=")[0], *aliases])
    ] + flags
