import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from urllib.error import HTTPError

import pytest
from build_lessons import LESSONS, ROOT
from lab import fetch, serve

from ttt_edu.cli import lab, main
from ttt_edu.cli.copies.finding import DEFAULT_COPY
from ttt_edu.cli.copies.opening import FIRST_LESSON, Opening, prepare

FIRST = Path(FIRST_LESSON)
UV = shutil.which("uv", path=sysconfig.get_path("scripts"))


def install(site, *what):
    flags = ["-q", "--no-deps", "--python", sys.executable, "--target", site]
    subprocess.run([UV, "pip", "install", *flags, *what], check=True)


def test_init_adds_what_is_missing_and_overwrites_nothing(tmp_path):
    folder = tmp_path / "mon cours é"
    assert main(["init", str(folder)]) == 0
    (folder / FIRST).write_text("my work", encoding="utf-8")
    (folder / "notebooks" / LESSONS[1].name).unlink()
    assert main(["init", str(folder)]) == 0
    assert prepare(folder).folder == folder.resolve()
    assert (folder / FIRST).read_text("utf-8") == "my work"
    assert (folder / "notebooks" / LESSONS[1].name).read_bytes() == LESSONS[1].read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux lets a locale garble a path.")
def test_an_ascii_locale_copies_the_course_and_escapes_what_it_cannot_print(tmp_path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    folder = os.fsencode(tmp_path) + "/cours é".encode()
    command = [sys.executable, "-m", "ttt_edu", "init", folder]
    printed = subprocess.check_output(command, env={**os.environ, **ascii_only})
    assert printed.isascii() and b"ttt-edu lab" in printed
    assert Path(os.fsdecode(folder), FIRST).is_file()


def test_init_into_a_file_gives_one_line(tmp_path, capsys):
    (tmp_path / "taken").touch()
    assert main(["init", str(tmp_path / "taken")]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert "Choose a folder" in line


@pytest.mark.parametrize(
    ("typed", "folder", "flags"),
    [
        ("", None, ""),
        ("--port 9999", None, "--port 9999"),
        ("work --port 9999", "work", "--port 9999"),
        ("--port 9999 work", "work", "--port 9999"),
        ("--no-browser work", "work", "--no-browser"),
        ("--port=1 work -y", "work", "--port=1 -y"),
    ],
)
def test_the_folder_is_told_from_jupyters_flags(typed, folder, flags):
    assert lab.split_arguments(typed.split()) == (folder and Path(folder), flags.split())


def test_lab_stays_on_localhost():
    arguments = lab.jupyter_arguments(Opening(ROOT, FIRST_LESSON), [])
    assert "--ServerApp.ip=127.0.0.1" in arguments and "token" not in " ".join(arguments[:-1])


@pytest.mark.parametrize("command", ["init", "lab"])
def test_on_a_hub_the_student_is_sent_to_its_file_browser(command, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("JUPYTERHUB_USER", "ada")
    assert main([command, str(tmp_path)]) == 0
    assert (tmp_path / FIRST).is_file()
    assert f"{FIRST} in this hub's file browser" in capsys.readouterr().out


@pytest.mark.slow
def test_a_checkouts_accented_path_stays_out_of_pth_files(tmp_path):
    checkout, site = tmp_path / "José", tmp_path / "site"
    real = ["pyproject.toml", "README.md", "tools/wheel_hook.py", "notebooks/projects/checkers.py"]
    for name in [*real, "ttt_edu/__init__.py", "notebooks/mine.py"]:
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        (checkout / name).write_bytes((ROOT / name).read_bytes() if name in real else b"")
    install(site, "--editable", checkout)
    assert not (site / "ttt_edu").exists()  # It would hide the checkout.
    [pth] = site.glob("*.pth")
    assert pth.read_bytes().isascii()
    assert any("José" in module.read_text("utf-8") for module in site.glob("*.py"))


@pytest.mark.slow
def test_a_wheel_opens_its_own_copy_of_the_course(tmp_path):
    site = tmp_path / "site"
    subprocess.run([UV, "build", "-q", "--wheel", "-o", tmp_path, ROOT], check=True)
    install(site, next(tmp_path.glob("*.whl")))
    with serve(None, tmp_path, env={**os.environ, "PYTHONPATH": str(site)}) as (address, token):
        with pytest.raises(HTTPError, match="403"):
            fetch(f"{address}/api/contents")
        listing = json.load(fetch(f"{address}/api/contents/notebooks?token={token}"))
        assert FIRST_LESSON in fetch(f"{address}/?token={token}").url
    names = {each["name"] for each in listing["content"]}
    assert names == {path.name for path in (ROOT / "notebooks").glob("*.ipynb")} | {"projects"}
    checkers = Path("notebooks/projects/checkers.py")
    assert (tmp_path / DEFAULT_COPY / checkers).read_bytes() == (ROOT / checkers).read_bytes()
    assert (tmp_path / DEFAULT_COPY / FIRST).read_bytes() == (ROOT / FIRST).read_bytes()
