import pytest

# These need an environment of their own, and run only when named.
collect_ignore = ["colab"]


def pytest_itemcollected(item):
    if "browser" in getattr(item, "fixturenames", ()):
        item.add_marker("slow")


@pytest.fixture(autouse=True, scope="session")
def _throwaway_jupyter_data(tmp_path_factory):
    """`init` and `lab` sign notebooks, which must not reach the user's own Jupyter."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_DATA_DIR", str(tmp_path_factory.mktemp("jupyter-data")))
        patch.delenv("JUPYTERHUB_USER", raising=False)  # The tests may be run in a hub's terminal.
        yield
