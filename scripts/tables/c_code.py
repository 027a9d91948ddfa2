"""Writes checked tables as C."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from model import Column, Row, Shape, Table

C_TYPES = {"number": "int ", "flag": "bool "}


def literal(value: Any) -> str:
    """JSON's printable strings, numbers and truth values are C's, but for trigraphs."""
    return json.dumps(value, ensure_ascii=False).replace("??", "?\\?")


def member(column: Column) -> str:
    if column.shape:
        c_type = f"const {column.shape.c_type} *"
    elif column.is_list:
        c_type = "Numbers " if column.kind == "number" else "Texts "
    else:
        c_type = C_TYPES.get(column.kind, "const char *")
    return f"    {c_type}{column.name};" + (f" /* {column.about} */" if column.about else "")


def structs(shape: Shape) -> list[str]:
    lines = [line for column in shape.columns if column.shape for line in structs(column.shape)]
    names = ", ".join(column.name for column in shape.columns)
    return [*lines, f"/* {shape.about} */", "typedef struct {", *map(member, shape.columns),
            "    const char *source;", f"    struct {{ bool {names}; }} unconfirmed;",
            f"}} {shape.c_type};", ""]


def header_of(file: str, tables: list[Table]) -> str:
    lines = [f"/* Made from {file} by scripts/tables. */", "#pragma once", "",
             '#include "shared/data/rows.h"', ""]
    for table in tables:
        if table.becomes == "macros":
            lines += [f'#define {row.values["name"]} {literal(row.values["value"])}'
                      for row in table.rows]
        elif table.becomes == "array":
            lines += [*structs(table.shape), f"extern const {table.shape.c_type} {table.name}[];"]
        lines.append("")
    return "\n".join(lines)


def initialiser(column: Column, value: Any) -> str:
    if column.shape:
        return f"(const {column.shape.c_type}[]){array(column.shape, value)}"
    items = [f"TR_LATER({literal(item)})" if column.kind == "message" else literal(item)
             for item in (value if column.is_list else [value])]
    if not column.is_list:
        return items[0]
    c_type = "const int" if column.kind == "number" else "const char *const"
    return f"{{({c_type}[]){{{', '.join(items)}}}, {len(items)}}}" if items else "{0}"


def array(shape: Shape, rows: list[Row]) -> str:
    lines = []
    for row in rows:
        members = [f".{column.name} = {initialiser(column, row.values[column.name])}"
                   for column in shape.columns if column.name in row.values]
        members.append(f'.source = {literal(row.values["source"])}')
        members += [f".unconfirmed.{column.name} = true"
                    for column in shape.columns if row.is_unconfirmed(column.name)]
        lines.append(f"    {{{', '.join(members)}}},\n")
    return f"{{\n{''.join(lines)}    {{0}}}}"


def source_of(tables: list[Table]) -> str:
    arrays = [table for table in tables if table.becomes == "array"]
    lines = ["/* Made by scripts/tables. */"]
    lines += sorted({f'#include "shared/data/{Path(table.file).stem}.h"' for table in arrays})
    lines += [f"\nconst {table.shape.c_type} {table.name}[] = {array(table.shape, table.rows)};"
              for table in arrays]
    return "\n".join(lines) + "\n"
