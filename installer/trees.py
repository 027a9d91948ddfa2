"""Folders that are about to be packed."""

import os
from pathlib import Path

from release import Release


def contents(tree: Path) -> list[Path]:
    """A folder comes before what is in it."""
    return sorted(tree.rglob("*"))


def files_in(tree: Path) -> list[Path]:
    return [path for path in contents(tree) if path.is_file()]


def size_in_kb(tree: Path) -> int:
    return sum(path.stat().st_size // 1024 + 1 for path in files_in(tree))


def settle(tree: Path, release: Release) -> None:
    """Takes the builder's clock and umask out."""
    for path in [tree, *contents(tree)]:
        path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)
        os.utime(path, (release.time, release.time))
