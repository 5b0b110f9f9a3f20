"""The written word lists that lie beside this file."""

from pathlib import Path


def word_list(name: str) -> list[str]:
    """Words are parted by white space, and a line that starts with `# ` is a comment."""
    lines = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [word for line in lines if not line.startswith("# ") for word in line.split()]
