"""Results kept in the output folder, so that the same command can go on where it stopped."""

import json
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ttt_edu._files import write_text


class SavedWork:
    """Each result is filed under all that it depends on, so that no change can go unnoticed."""

    def __init__(self, out: Path, kind: str) -> None:
        self.folder, self._kind, self._version = out / ".ttt-edu", kind, version("ttt-edu")

    def read(self, causes: object) -> Any:
        """Raise OSError or ValueError if there is no such result, or it is damaged."""
        return json.loads(self._path(causes).read_bytes())

    def write(self, causes: object, result: object) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        write_text(self._path(causes), json.dumps(result))

    def clear(self) -> None:
        for file in self.folder.glob(f"{self._kind}-*.json"):
            file.unlink()

    def _path(self, causes: object) -> Path:
        return self.folder / f"{self._kind}-{digest(ascii((self._version, causes)).encode())}.json"


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:32]
