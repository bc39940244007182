import pytest


@pytest.fixture
def study(tmp_path):
    """Write a study.toml from the lines of its [items] section and what follows them."""

    def write(items='verbs = ["know", "like", "think"]', top=""):
        (tmp_path / "study.toml").write_text(f"{top}\n[items]\n{items}\n", encoding="utf-8")
        return tmp_path

    return write
