"""Prints, as words for pip, the part of a project's file that pip cannot get at by itself.

project_parts.py pyproject FILE
project_parts.py environment FILE REST    # and writes the conda part to REST
"""

import importlib
import json
import shlex
import sys
from typing import List


def of_pyproject(path: str) -> List[str]:
    """An application without a build system often cannot be built, so only its needs count."""
    reader = "tomllib" if sys.version_info >= (3, 11) else "pip._vendor.tomli"
    with open(path, encoding="utf-8-sig") as file:
        project = importlib.import_module(reader).loads(file.read()).get("project", {})
    return [str(each) for each in project.get("dependencies", [])]


def of_environment(path: str, rest: str) -> List[str]:
    with open(path, encoding="utf-8-sig") as file:
        environment = importlib.import_module("yaml").safe_load(file)
    words = []  # type: List[str]
    of_conda = ["pip"]  # type: List[object]
    for item in environment.get("dependencies") or []:
        if isinstance(item, dict) and "pip" in item:
            for line in map(str, item["pip"] or []):
                words += shlex.split(line) if line.startswith("-") else [line]
        else:
            of_conda.append(item)
    environment["dependencies"] = of_conda
    with open(rest, "w", encoding="utf-8") as file:
        json.dump(environment, file, default=str)  # which is YAML too
    return words


if __name__ == "__main__":
    kind, *paths = sys.argv[1:]
    found = of_pyproject(*paths) if kind == "pyproject" else of_environment(*paths)
    print(json.dumps({"words": found}))
