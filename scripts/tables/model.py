"""Reads the data files into tables."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# The ways in which a row says that it, or some of its columns, has no first-hand source.
MARKS = ("reported", "assumed", "from_memory")
COLUMN = re.compile(r"(?P<optional>optional )?(?P<list>list of )?"
                    r"(?P<kind>text|message|version|number|flag|value)"
                    r"(?: in (?P<references>\w+\.\w+(?: and \w+\.\w+)*)"
                    r"| of (?P<choices>\w+(?: or \w+)+))?"
                    r"(?:: (?P<about>.+))?")


class BadData(Exception):
    def __init__(self, place: str, problem: str):
        super().__init__(f"{place}: {problem}")


@dataclass
class Column:
    name: str
    kind: str
    is_optional: bool
    is_list: bool = False
    references: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    about: str = ""
    shape: Shape | None = None  # For the kind "rows", a table inside each row.


@dataclass
class Shape:
    about: str
    c_type: str
    columns: list[Column]
    order: list[str]


@dataclass
class Row:
    place: str
    file: str
    values: dict[str, Any]  # That of a nested table is a list of Row.

    def is_unconfirmed(self, column: str) -> bool:
        marks = [self.values.get(mark, []) for mark in MARKS]
        return any(mark is True or column in mark for mark in marks)


@dataclass
class Table:
    name: str
    file: str
    shape: Shape
    becomes: str  # "array", "macros" or "nothing"
    rows: list[Row] = field(default_factory=list)


def read_json(path: Path) -> dict[str, Any]:
    def without_doubles(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        names = [name for name, _ in pairs]
        for name in names:
            if names.count(name) > 1:
                raise BadData(path.name, f'"{name}" stands twice in {json.dumps(dict(pairs)):.80}')
        return dict(pairs)

    try:
        content = json.loads(path.read_text(encoding="utf-8"), object_pairs_hook=without_doubles)
    except (OSError, ValueError) as error:
        raise BadData(path.name, str(error)) from None
    if not isinstance(content, dict) or not all(isinstance(t, dict) for t in content.values()):
        raise BadData(path.name, "it must be an object that holds an object for each table")
    return content


def read_column(place: str, name: str, declaration: Any) -> Column:
    if isinstance(declaration, dict):
        shape = read_shape(f"{place}.{name}", declaration)
        return Column(name, "rows", is_optional=True, about=shape.about, shape=shape)
    parts = COLUMN.fullmatch(str(declaration))
    if not parts:
        raise BadData(place, f'the column "{name}" has the unknown kind "{declaration}"')
    return Column(name, parts["kind"],
                  is_optional=bool(parts["optional"]) or parts["kind"] == "flag",
                  is_list=bool(parts["list"]),
                  references=(parts["references"] or "").replace(" and ", " ").split(),
                  choices=(parts["choices"] or "").replace(" or ", " ").split(),
                  about=parts["about"] or "")


def read_shape(place: str, declaration: dict[str, Any]) -> Shape:
    for member in ("about", "type", "columns"):
        if member not in declaration:
            raise BadData(place, f'it lacks "{member}"')
    for member in declaration.keys() - {"about", "type", "columns", "order", "becomes", "rows"}:
        raise BadData(place, f'"{member}" is no member of a table')
    order = declaration.get("order", [])
    for key in order:
        if key.lstrip("-") not in declaration["columns"]:
            raise BadData(place, f'its order names "{key}", which is no column')
    columns = [read_column(place, *pair) for pair in declaration["columns"].items()]
    return Shape(declaration["about"], declaration["type"], columns, order)


def read_rows(place: str, file: str, shape: Shape, rows: Any) -> list[Row]:
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise BadData(place, "its rows must be a list of objects")
    read = []
    for number, values in enumerate(rows, 1):
        title = next((value for value in values.values() if isinstance(value, (str, int))), "")
        row = Row(f"{place}, row {number} ({title})", file, dict(values))
        for column in shape.columns:
            if column.shape:
                row.values[column.name] = read_rows(f"{row.place}, {column.name}", file,
                                                    column.shape, values.get(column.name, []))
        read.append(row)
    return read


def read_all(files: list[Path]) -> dict[str, Table]:
    """One file declares a table, and any file may add rows to it."""
    parts = [(file.name, name, part) for file in files for name, part in read_json(file).items()]
    tables: dict[str, Table] = {}
    for file, name, part in parts:
        if part.keys() == {"rows"}:
            continue
        place = f"{file}: {name}"
        if name in tables:
            raise BadData(place, f"{tables[name].file} declares it too")
        becomes = part.get("becomes", "array")
        if becomes not in ("array", "macros", "nothing"):
            raise BadData(place, '"becomes" must be array, macros or nothing')
        tables[name] = Table(name, file, read_shape(place, part), becomes)
    for file, name, part in parts:
        place = f"{file}: {name}"
        if name not in tables:
            raise BadData(place, "no file declares this table")
        tables[name].rows += read_rows(place, file, tables[name].shape, part.get("rows", []))
    return tables
