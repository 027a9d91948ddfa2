"""Usage: check_layers.py ROOT. Names each #include that does not start at ROOT, or points up.

The order of the layers is in ROOT/scripts/layers.txt. Tests and the installer may use them all."""

import re
import sys
from pathlib import Path, PurePosixPath
from typing import Iterator, List, Optional

LAYERS = "scripts/layers.txt"
PROGRAMS = ("shared", "win", "wsl")
FOLDERS = (*PROGRAMS, "installer", "tests")
INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]*)')


def read_layers(root: Path) -> List[str]:
    lines = (root / LAYERS).read_text(encoding="utf-8").splitlines()
    return [line.split()[0] for line in lines if line.strip() and not line.startswith("#")]


def starts_at_root(root: Path, header: PurePosixPath) -> bool:
    if header.is_absolute() or ".." in header.parts:
        return False
    is_table = str(header.parent) == "shared/data" and (root / header).with_suffix(".json").exists()
    return is_table or (root / header).is_file()


def problem_of(root: Path, layers: List[str], file: PurePosixPath,
               header: PurePosixPath) -> Optional[str]:
    if not starts_at_root(root, header):
        return "is no path from the repository's root"
    own, other = str(file.parent), str(header.parent)
    if own not in layers:
        return None
    if header.parts[0] not in ("shared", file.parts[0]):
        return f"is out of reach for {file.parts[0]}/"
    if other in layers and layers.index(other) > layers.index(own):
        return f"points up: {other} comes after {own} in {LAYERS}"
    return None


def problems(root: Path) -> Iterator[str]:
    layers = read_layers(root)
    files = sorted(PurePosixPath(path.relative_to(root).as_posix())
                   for folder in FOLDERS for path in (root / folder).rglob("*.[ch]"))
    folders = {str(file.parent) for file in files if file.parts[0] in PROGRAMS}
    for folder in sorted(folders - set(layers)):
        yield f"{folder}: this folder needs a place in {LAYERS}"
    for folder in sorted(set(layers) - folders):
        yield f"{LAYERS}: {folder} holds no C"
    for file in files:
        for number, line in enumerate((root / file).read_text(encoding="utf-8").splitlines(), 1):
            include = INCLUDE.match(line)
            if not include or (include[1] == "<" and include[2].split("/")[0] not in FOLDERS):
                continue
            problem = problem_of(root, layers, file, PurePosixPath(include[2]))
            if problem:
                yield f"{file}:{number}: {include[2]} {problem}"


def main() -> int:
    if len(sys.argv) != 2:
        print(__doc__, file=sys.stderr)
        return 2
    found = list(problems(Path(sys.argv[1])))
    for problem in found:
        print(problem)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
