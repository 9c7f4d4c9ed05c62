"""Marking a class's notebooks, and playing its programs against each other."""

from typing import TYPE_CHECKING

import lazy_loader

if TYPE_CHECKING:
    from ttt_edu.grading.saved_games import load_games

__all__ = ["load_games"]

# Every marked notebook's kernel imports this package, and has no use for the arena.
__getattr__, _, _ = lazy_loader.attach(__name__, submod_attrs={"saved_games": __all__})
