"""Prints, as words for pip, a part of a project that pip cannot get at by itself.

project_parts.py pyproject FILE
project_parts.py environment FILE REST    # and writes the conda part to REST
project_parts.py placeholder WHEEL NEED...    # writes a wheel that has no files
"""

import importlib
import json
import os
import shlex
import sys
import zipfile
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


def placeholder(path: str, *needs: str) -> List[str]:
    name, version = os.path.basename(path).split("-")[:2]
    files = {"METADATA": ["Metadata-Version: 2.1", "Name: " + name, "Version: " + version]
             + ["Requires-Dist: " + need for need in needs],
             "WHEEL": ["Wheel-Version: 1.0", "Root-Is-Purelib: true", "Tag: py3-none-any"]}
    info = "%s-%s.dist-info/" % (name, version)
    files["RECORD"] = [info + file + ",," for file in [*files, "RECORD"]]
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with zipfile.ZipFile(path, "w") as wheel:
        for file, lines in files.items():
            wheel.writestr(info + file, "\n".join(lines) + "\n")
    return [path]


if __name__ == "__main__":
    kind, *rest = sys.argv[1:]
    if kind == "placeholder":
        found = placeholder(*rest)
    else:
        found = of_pyproject(*rest) if kind == "pyproject" else of_environment(*rest)
    print(json.dumps({"words": found}))
