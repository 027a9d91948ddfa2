"""Checks the rows' shape, sources, order and references, and merges the rows of several files."""

from __future__ import annotations

import re
from typing import Any, Iterator

from model import MARKS, BadData, Column, Row, Shape, Table

VERSION = re.compile(r"\d+(\.\d+){0,3}")
# Pairs of columns, such as first_cuda and last_cuda, that are the ends of a range.
RANGE_ENDS = {"first": "last", "oldest": "newest", "lowest": "highest"}
UNCONFIRMED_MACRO = "LIKELY_"


def numbers_of(value: Any) -> list[int]:
    return [int(part) for part in str(value).split(".")]


def is_of_kind(value: Any, kind: str) -> bool:
    if kind == "flag":
        return isinstance(value, bool)
    if kind == "number":
        return type(value) is int and 0 <= value < 2**31
    if kind == "value":
        return is_of_kind(value, "number") or is_of_kind(value, "version")
    if kind == "version":
        return isinstance(value, str) and bool(VERSION.fullmatch(value))
    return isinstance(value, str) and value != "" and value.isprintable()


def items_of(row: Row, column: Column) -> list[Any]:
    if column.name not in row.values:
        return []
    return list(row.values[column.name]) if column.is_list else [row.values[column.name]]


def check_value(row: Row, column: Column) -> None:
    if column.name not in row.values:
        if not column.is_optional:
            raise BadData(row.place, f'it lacks "{column.name}"')
    elif column.is_list and not isinstance(row.values[column.name], list):
        raise BadData(row.place, f'"{column.name}" must be a list')
    for item in items_of(row, column):
        if not is_of_kind(item, column.kind):
            raise BadData(row.place, f'"{column.name}" holds {item!r}, which is no {column.kind}')
        if column.choices and item not in column.choices:
            raise BadData(row.place, f'"{column.name}" must be {" or ".join(column.choices)}')


def check_ranges(row: Row, shape: Shape) -> None:
    for column in shape.columns:
        word, bar, rest = column.name.partition("_")
        end = RANGE_ENDS.get(word, "") + bar + rest
        if column.kind in ("version", "number") and {column.name, end} <= row.values.keys():
            last = numbers_of(row.values[end])
            if numbers_of(row.values[column.name])[:len(last)] > last:
                raise BadData(row.place, f'"{column.name}" lies beyond "{end}"')


def check_shape(row: Row, shape: Shape) -> None:
    names = [column.name for column in shape.columns]
    for name in row.values.keys() - {*names, *MARKS, "source", "note"}:
        raise BadData(row.place, f'"{name}" is no column; they are {", ".join(names)}')
    for column in shape.columns:
        if not column.shape:
            check_value(row, column)
    check_ranges(row, shape)
    for mark in MARKS:
        marked = row.values.get(mark, True)
        if marked is not True and not (isinstance(marked, list) and marked and
                                       all(name in names for name in marked)):
            raise BadData(row.place, f'"{mark}" must be true, or a list of columns')


def check_sources(row: Row, sources: dict[str, Row]) -> list[str]:
    if not is_of_kind(row.values.get("source"), "text") or not row.values["source"].split():
        raise BadData(row.place, 'it lacks "source"')
    keys: list[str] = row.values["source"].split()
    for key in keys:
        if key not in sources:
            raise BadData(row.place, f'the source "{key}" is not in sources.json')
    if (all(sources[key].values.get("is_second_hand") for key in keys) and
            not row.values.keys() & set(MARKS)):
        raise BadData(row.place, f'it has no first-hand source, so mark it {" or ".join(MARKS)}')
    return keys


def sort_key(row: Row, shape: Shape) -> list[Any]:
    """A missing version stands for the open end, after every other."""
    kinds = {column.name: column.kind for column in shape.columns}
    key: list[Any] = []
    for entry in shape.order:
        name = entry.lstrip("-")
        if kinds[name] in ("version", "number"):
            parts = (numbers_of(row.values.get(name, 2**31)) + [-1] * 3)[:4]
            key.append([-part for part in parts] if entry.startswith("-") else parts)
        else:
            key.append(row.values.get(name, ""))
    return key


def put_in_order(rows: list[Row], shape: Shape) -> None:
    if not shape.order:
        return
    order = ", ".join(shape.order)
    for before, row in zip(rows, rows[1:]):
        if before.file == row.file and sort_key(before, shape) > sort_key(row, shape):
            raise BadData(row.place, f"it is out of order; the order is {order}")
    rows.sort(key=lambda row: sort_key(row, shape))
    for before, row in zip(rows, rows[1:]):
        if sort_key(before, shape) == sort_key(row, shape):
            raise BadData(row.place, f"it has the same {order} as {before.place}")


def names_the_same(a: Any, b: Any) -> bool:
    """A release such as 12 stands for all that is of it."""
    return f"{a}.".startswith(f"{b}.") or f"{b}.".startswith(f"{a}.")


def check_references(row: Row, column: Column, tables: dict[str, Table]) -> None:
    for reference in column.references:
        table, name = reference.split(".")
        known = [other.values.get(name) for other in tables[table].rows] if table in tables else []
        for item in items_of(row, column):
            if not any(names_the_same(item, value) for value in known):
                raise BadData(row.place, f'its {column.name} "{item}" has no row in {table}')


def check_macro(row: Row, rows: list[Row]) -> None:
    name = row.values["name"]
    if sum(other.values["name"] == name for other in rows) > 1:
        raise BadData(row.place, "another row has the same name")
    if not re.fullmatch(r"[A-Z][A-Z0-9_]*", name):
        raise BadData(row.place, "its name must be that of a C macro")
    if name.startswith(UNCONFIRMED_MACRO) != row.is_unconfirmed("value"):
        raise BadData(row.place, f"its name must start with {UNCONFIRMED_MACRO} just if it is "
                      "marked as unconfirmed")


def with_nested(shape: Shape, rows: list[Row]) -> Iterator[tuple[Shape, list[Row]]]:
    yield shape, rows
    for row in rows:
        for column in shape.columns:
            if column.shape:
                yield from with_nested(column.shape, row.values[column.name])


def check_all(tables: dict[str, Table]) -> None:
    if "sources" not in tables:
        raise BadData("sources.json", "it is missing")
    for table in tables.values():
        for shape, rows in with_nested(table.shape, table.rows):
            for row in rows:
                check_shape(row, shape)
            put_in_order(rows, shape)
    sources = {row.values["key"]: row for row in tables["sources"].rows}
    used = set()
    for table in tables.values():
        for shape, rows in with_nested(table.shape, table.rows):
            for row in rows if table.name != "sources" else []:
                used.update(check_sources(row, sources))
                for column in shape.columns:
                    check_references(row, column, tables)
                if table.becomes == "macros":
                    check_macro(row, rows)
    for key in sorted(sources.keys() - used):
        raise BadData(sources[key].place, "no row has this source")
