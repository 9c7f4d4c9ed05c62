"""What the output folder remembers, so that the same command can go on where it stopped."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from ttt_edu._files import write_text
from ttt_edu.grading.arranging import Step
from ttt_edu.grading.marking import NotYetRun
from ttt_edu.grading.notebooks import Cell
from ttt_edu.grading.running import Outcome, Run, Runner
from ttt_edu.grading.saved_work import SavedWork, digest


class Record:
    """The result of each notebook that was run, and a digest of each file that was written."""

    def __init__(self, out: Path, command: str) -> None:
        self.is_stopped = False
        self._out, self._runs = out, SavedWork(out, "run")
        self._command = digest(ascii(command).encode())
        self._written: dict[str, str] = {}
        self._was_finished = True
        self.is_same_command = False
        with suppress(OSError, ValueError, KeyError, TypeError):
            state = json.loads((self._runs.folder / "state.json").read_bytes())
            if state["command"] == self._command:
                self._written, self._was_finished = dict(state["written"]), state["finished"]
                self.is_same_command = True

    def wrote(self, file: Path) -> bool:
        """Whether this command wrote the file, and nobody has changed it since."""
        name = file.relative_to(self._out).as_posix()
        return file.is_file() and self._written.get(name) == digest(file.read_bytes())

    def accept(self, file: Path) -> None:
        """Count the file as this command's own, since the changes to it have been taken over."""
        self._written[file.relative_to(self._out).as_posix()] = digest(file.read_bytes())

    def start_afresh(self) -> None:
        """Forget the results, unless they are those of this very command, cut short."""
        if self._was_finished:
            self._runs.clear()

    def run(
        self, runner: Runner, file: str, steps: Sequence[Step], files: Mapping[str, bytes]
    ) -> Run:
        """Run a notebook, unless it has been run before with the same code and tests."""
        work = [
            (s.number, s.source)
            if isinstance(s, Cell)
            else (s.name, s.points, s.test, s.hidden_test)
            for s in steps
        ]
        causes = runner.seconds, file, work, files
        with suppress(OSError, ValueError, KeyError, TypeError):
            saved = self._runs.read(causes)
            outcomes = {name: Outcome(**each) for name, each in saved["outcomes"].items()}
            return Run(outcomes, saved["notes"], [tuple(each) for each in saved["errors"]])
        if self.is_stopped:
            raise NotYetRun
        run = runner.run(steps, files)
        self.save(finished=False)
        self._runs.write(causes, asdict(run))
        return run

    def save(self, finished: bool, written: Sequence[Path] = ()) -> None:
        for file in written:
            self.accept(file)
        self._runs.folder.mkdir(parents=True, exist_ok=True)
        state = {"command": self._command, "finished": finished, "written": self._written}
        write_text(self._runs.folder / "state.json", json.dumps(state))
