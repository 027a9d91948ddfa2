"""Usage: python3 scripts/tables OUTPUT_FOLDER FILE.json...

Checks the files of shared/data, and writes them as C: a header for each file that declares a table,
and tables.c with all rows. docs/data.md describes the files."""

import sys
from pathlib import Path

from c_code import header_of, source_of
from checks import check_all
from model import BadData, read_all


def write_if_changed(path: Path, text: str) -> None:
    """A new row then rebuilds tables.c alone."""
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.write_text(text, encoding="utf-8")


def main(output: Path, files: "list[Path]") -> None:
    tables = read_all(files)
    check_all(tables)
    output.mkdir(parents=True, exist_ok=True)
    for file in files:
        declared = [table for table in tables.values() if table.file == file.name]
        write_if_changed(output / f"{file.stem}.h", header_of(file.name, declared))
    write_if_changed(output / "tables.c", source_of(list(tables.values())))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    try:
        main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
    except BadData as error:
        sys.exit(str(error))
