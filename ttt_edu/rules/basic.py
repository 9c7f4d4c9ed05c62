"""The rules. Each takes a board and lists the squares it would play: none if it does not apply."""

from ttt_edu.games import MAX, Board
from ttt_edu.games.board import threats as threats


def marks(board: Board) -> tuple[str, str]:
    """Return the mark of the player to move, and then the opponent's."""
    return ("X", "O") if board.turn == MAX else ("O", "X")


def open_pairs(board: Board, mark: str) -> set[tuple[int, ...]]:
    """Find each pair of free squares with which `mark` would complete a line."""
    pairs = set()
    for line in board.lines:
        missing = [square for square in line if board[square] != mark]
        if len(missing) == 2 and board[missing[0]] == board[missing[1]] == ".":
            pairs.add(tuple(missing))
    return pairs


def forks(board: Board, mark: str) -> list[int]:
    """List the free squares on which `mark` would make two threats at once.

    >>> forks(Board("X../.O./..X"), "X")
    [2, 6]
    """
    pairs = open_pairs(board, mark)
    return [s for s in board.moves if sum(s in pair for pair in pairs) >= 2]


def win(board: Board) -> list[int]:
    """Complete a line of my own.

    >>> win(Board("XX./OO./..."))
    [2]
    """
    me, _ = marks(board)
    return threats(board, me)


def block(board: Board) -> list[int]:
    """Stop a line that you could complete.

    Of two such lines it stops the first, since the game is lost either way.

    >>> block(Board("XX./OO./..."))
    [5]
    """
    _, you = marks(board)
    return threats(board, you)[:1]


def fork(board: Board) -> list[int]:
    """Make two threats at once.

    >>> fork(Board("XO./.X./..O"))
    [3, 6]
    """
    me, _ = marks(board)
    return forks(board, me)


def set_up(board: Board) -> list[int]:
    """Set up a line that is one mark short.

    >>> set_up(Board("XO./.O./.X."))
    [3, 6, 8]
    """
    me, _ = marks(board)
    pairs = open_pairs(board, me)
    return [s for s in board.moves if any(s in pair for pair in pairs)]


def block_fork(board: Board) -> list[int]:
    """Take your fork square, or force you elsewhere.

    >>> block_fork(Board("X../.O./..X"))
    [1, 3, 5, 7]
    """
    me, you = marks(board)
    danger = forks(board, you)
    if len(danger) <= 1:
        return danger
    safe = []
    for square in set_up(board):
        after = board.play(square)
        if not set(threats(after, me)) & set(forks(after, you)):
            safe.append(square)
    return safe


def centre(board: Board) -> list[int]:
    """Take the centre.

    A side of even length has two middles, so a 4x4 board has four centre squares.

    >>> centre(Board()), centre(Board(rows=4, cols=4))
    ([4], [5, 6, 9, 10])
    """
    rows = (board.rows - 1) // 2, board.rows // 2
    cols = (board.cols - 1) // 2, board.cols // 2
    return [s for s in board.moves if s // board.cols in rows and s % board.cols in cols]


def corner(board: Board) -> list[int]:
    """Take any free corner.

    >>> corner(Board("X../.../..."))
    [2, 6, 8]
    """
    corners = 0, board.cols - 1, len(board) - board.cols, len(board) - 1
    return [square for square in board.moves if square in corners]


def first_corner(board: Board) -> list[int]:
    """Take the first free corner.

    >>> first_corner(Board("X../.../..."))
    [2]
    """
    return corner(board)[:1]


def opposite_corner(board: Board) -> list[int]:
    """Take a corner opposite one of yours.

    >>> opposite_corner(Board("X../.../..."))
    [8]
    """
    _, you = marks(board)
    return [square for square in corner(board) if board[len(board) - 1 - square] == you]


def side(board: Board) -> list[int]:
    """Take an edge square that is not a corner.

    >>> side(Board())
    [1, 3, 5, 7]
    """
    rows, cols = (0, board.rows - 1), (0, board.cols - 1)
    return [s for s in board.moves if (s // board.cols in rows) != (s % board.cols in cols)]


def anywhere(board: Board) -> list[int]:
    """Take any free square.

    >>> anywhere(Board("XOX/.O./OX."))
    [3, 5, 8]
    """
    return list(board.moves)


ALL_RULES = (
    win, block, fork, block_fork, set_up,
    centre, opposite_corner, first_corner, corner, side, anywhere,
)  # fmt: skip
