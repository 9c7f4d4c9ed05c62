"""A student's player: which file it is in, and the process in which it thinks."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from time import monotonic

import psutil  # type: ignore[import-untyped]

from ttt_edu.grading.confinement import MAX_SCRATCH, Confinement, excess
from ttt_edu.grading.contest_game import Game
from ttt_edu.grading.contestant import DEFINES_PLAYER, MAX_REASON
from ttt_edu.grading.files import File
from ttt_edu.grading.notebooks import is_notebook, read_cells
from ttt_edu.grading.saved_work import digest
from ttt_edu.grading.submissions import Submission

SECONDS_TO_LOAD = 10
_GLANCE = 0.1  # Seconds between looks at a player that has not answered.
# Only Linux says whether a process is asleep. Elsewhere, one is if it leaves a core idle.
_SAYS_WHO_SLEEPS = psutil.LINUX
# On a computer too busy for that, the clock is the last resort.
_PATIENCE = 100


class Forfeit(Exception):
    """Its text is the reason."""


@dataclass
class Entrant:
    name: str
    id: str
    file: File
    beside: list[File]  # Everything in that file's folder, itself included.
    notes: list[str] = field(default_factory=list)
    problem: str = ""  # Why it does not load.

    def fingerprint(self) -> list[str]:
        """All that its play depends on."""
        parts = [self.name, self.file.name, self.problem]
        for file in self.beside:
            with suppress(ValueError):
                parts += [file.name, digest(file.read())]
        return parts


def is_program(file: File) -> bool:
    return file.parts[-1].lower().endswith(".py") or is_notebook(file)


def entrant_of(submission: Submission, game: Game) -> Entrant | None:
    """Choose the file that defines `player`. Return None if no program was handed in."""
    programs = [
        file
        for file in submission.files
        if is_program(file) and (file.parts[-1] != game.file or _defines_player(file))
    ]
    if not programs:
        return None
    # A notebook beside a .py file is most likely the report.
    programs.sort(key=lambda f: (f.parts[-1] != "player.py", is_notebook(f), len(f.parts)))
    defining = list(filter(_defines_player, programs))
    file, notes = (defining or programs)[0], list(submission.notes)
    if len(defining) > 1:
        notes.append(f"{len(defining)} files define a player. {file.name} was the one to play.")
    folder = file.parts[:-1]
    beside = [each for each in submission.files if each.parts[: len(folder)] == folder]
    return Entrant(printable(submission.name), submission.id, file, beside, notes)


def _defines_player(file: File) -> bool:
    with suppress(ValueError):
        if is_notebook(file):
            cells = read_cells(file.read())
            return any(cell.is_code and DEFINES_PLAYER.search(cell.source) for cell in cells)
        return bool(DEFINES_PLAYER.search(file.read().decode(errors="replace")))
    return False


def printable(text: str) -> str:
    return "".join(each if each.isprintable() or each == "\n" else " " for each in text)


class Seat:
    """A process for one player. Its time is measured from outside, and its answers are only text.

    It is charged for the processor and for sleeping, but not for waiting on a busy computer.
    """

    def __init__(
        self, entrant: Entrant, game: Game, confinement: Confinement | None, stop: Event
    ) -> None:
        self.entrant, self._game, self._confinement, self._stop = entrant, game, confinement, stop
        self._cleanup = ExitStack()
        self._used = self._inspected = 0.0  # Its processor time, and when it was last weighed.
        self._is_open = False
        self.times: list[float] = []  # For each move that it has made.

    def open(self, seed: str) -> str:
        """Load the player, unless it is loaded. Return any error that it got past."""
        if self.entrant.problem:
            raise Forfeit(self.entrant.problem)
        if self._is_open:
            return ""
        self._launch()
        try:
            self.ask(asdict(self._game), 6 * SECONDS_TO_LOAD, "It took too long.")
        except Forfeit as error:  # No student's code has run yet.
            raise OSError(f"A player's process could not set up the game. {error}") from None
        self._find_family()  # Only now is Python sure to be among them.
        file = self.entrant.file
        entry = {"file": file.parts[-1], "is_notebook": is_notebook(file), "seed": seed}
        late = f"{file.parts[-1]} took over {SECONDS_TO_LOAD} s to load. Move its experiments out."
        return self.ask(entry, SECONDS_TO_LOAD, late)[0].get("note", "")

    def close(self) -> None:
        self._is_open = False
        self._cleanup.close()

    def ask(
        self, question: Mapping[str, object], seconds: float, late: str
    ) -> tuple[dict[str, str], float]:
        """Return the answer and the time that it took, or end the process and raise Forfeit."""
        reply = self._talker.submit(self._exchange, json.dumps(question).encode() + b"\n")
        before, asleep, waited = self._used, 0.0, 0.0
        try:
            while True:
                idle = 0 if _SAYS_WHO_SLEEPS else psutil.cpu_times().idle
                is_done = bool(wait([reply], _GLANCE).done)
                if self._stop.is_set():
                    raise CancelledError
                if monotonic() > self._inspected + 1:
                    self._inspect()
                earlier, self._used = self._used, max(self._used, sum(self._processor_times()))
                if not reply.done() and self._used == earlier and self._is_asleep(idle):
                    asleep += _GLANCE
                taken, waited = self._used - before + asleep, waited + _GLANCE
                if taken > seconds or waited > _PATIENCE * max(seconds, 0.5):
                    raise Forfeit(late)
                if is_done:
                    return _understood(reply.result()), taken
        except Forfeit:
            self.close()
            raise

    def _launch(self) -> None:
        folder = TemporaryDirectory(prefix="ttt-edu-", ignore_cleanup_errors=True)
        self._scratch = Path(self._cleanup.enter_context(folder))
        self._unpack()
        command = [sys.executable, "-P", "-m", "ttt_edu.grading.contestant"]
        if self._confinement:
            command = self._confinement.command(command, self._scratch)
        self._talker = self._cleanup.enter_context(ThreadPoolExecutor(1))
        self._process = psutil.Popen(
            command,
            cwd=self._scratch,
            env={**os.environ, "PYTHONHASHSEED": "0"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl+C is for the referee, here and on Windows.
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._cleanup.callback(self._kill)
        self._family, self._used, self._inspected, self._is_open = [self._process], 0.0, 0.0, True

    def _unpack(self) -> None:
        entry, room = self.entrant.file, MAX_SCRATCH
        for file in sorted(self.entrant.beside, key=lambda each: each is not entry):
            target = self._scratch.joinpath(*file.parts[len(entry.parts) - 1 :])
            try:
                content = file.read()
                # A name in a zip may lead anywhere.
                if len(content) < room and target.resolve().is_relative_to(self._scratch.resolve()):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    room -= target.write_bytes(content)
            except (ValueError, OSError) as error:
                if file is entry:
                    raise Forfeit(printable(f"{file.parts[-1]} did not load. {error}")) from None

    def _exchange(self, line: bytes) -> bytes:
        with suppress(OSError, ValueError):
            self._process.stdin.write(line)
            self._process.stdin.flush()
            return bytes(self._process.stdout.readline(20 * MAX_REASON))
        return b""

    def _inspect(self) -> None:
        """Find the processes that it has started, and weigh them. Too slow for every move."""
        self._find_family()
        self._inspected = monotonic()
        if self._confinement and (limit := excess(self._process.pid, self._scratch)):
            raise Forfeit(f"It used over {limit}.")

    def _find_family(self) -> None:
        with suppress(psutil.Error):
            self._family = [self._process, *self._process.children(recursive=True)]

    def _processor_times(self) -> Iterator[float]:
        for process in self._family:
            with suppress(psutil.Error):
                yield sum(process.cpu_times()[:4])  # With those of its children that have ended.

    def _is_asleep(self, idle_before: float) -> bool:
        if not _SAYS_WHO_SLEEPS:
            return bool(psutil.cpu_times().idle - idle_before > _GLANCE / 2)
        with suppress(psutil.Error):
            working = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
            return not any(process.status() in working for process in self._family)
        return False

    def _kill(self) -> None:
        self._find_family()
        for process in self._family:
            with suppress(psutil.Error):
                process.kill()
        with suppress(OSError), self._process:  # This closes the pipes, and waits.
            pass


def _understood(line: bytes) -> dict[str, str]:
    if not line:
        raise Forfeit("Its process ended, by a crash or by os._exit().")
    try:
        answer = {key: str(text) for key, text in json.loads(line).items()}
    except (ValueError, AttributeError, RecursionError):
        raise Forfeit("It wrote something other than a move to the referee.") from None
    if "forfeit" in answer:
        raise Forfeit(printable(answer["forfeit"]) or "It gave up.")
    return answer
