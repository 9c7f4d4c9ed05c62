"""What the course adds to Jupyter's server.

Installing the package puts ttt-edu.json among Jupyter's settings. That makes this an extension of
every server in the environment, a hub's included.
"""

from jupyter_server.serverapp import ServerApp
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

from ttt_edu.cli.server.reopening import Contents


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _link_jupyter_server_extension(server: ServerApp) -> None:
    # A server that was given another manager, say for cloud storage, must keep it.
    if server.contents_manager_class is AsyncLargeFileManager:
        server.contents_manager_class = Contents


def _load_jupyter_server_extension(_server: ServerApp) -> None:
    """Jupyter requires this step, but by then it has made its contents manager."""
