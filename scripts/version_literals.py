"""Usage: version_literals.py FOLDER... Names each version that C code spells out in its logic.

Those belong in shared/data. Comments and text for people may name versions."""

import re
import sys
from pathlib import Path
from typing import Iterator, List, Tuple

STRING = r'"(?:[^"\\\n]|\\.)*"'
TOKENS = re.compile(rf"/\*.*?\*/|//[^\n]*|'(?:[^'\\]|\\.)+'|#include[^\n]*"
                    rf"|\bTR(?:_LATER)?\((?:\s*(?:{STRING}|\w+))+\s*\)|(?P<string>{STRING})", re.S)

IN_A_STRING = re.compile(r"""
    \d\.\d                              # 12.8
  | (?<![a-z])(cu|cuda|sm_|compute_)\d  # cu13, cuda12, sm_90
  | (cudnn|cudart)64_\d | lib(cudnn|cudart|cublas|nccl)\w*\.so\.\d
  | [a-z}](<|<=|>|>=|==)\d              # numpy<2
""", re.X)
# Names of files and formats, which only look like releases.
HARMLESS = re.compile(r"ld\.so-1\.7\.0|ld\.so\.cache1\.1|--local_resources=%lld,%lld,1\.0"
                      r"|cuda-keyring_1\.1-1|Microsoft Visual Studio 14\.0")

ARGUMENTS = r"(?:[^();]|\((?:[^();]|\([^();]*\))*\))*?"
NUMBER = r"(?:[2-9]|[1-9]\d+)\b"
COMPARED = r"\s*(?:[<>]=?|[=!]=)\s*"
IN_CODE = [re.compile(pattern) for pattern in (
    rf'\bversion_(?:compare|is_of|is_between|agrees)\({ARGUMENTS}"\d+"',
    rf"\bversion_part\({ARGUMENTS}, 0\){COMPARED}(?!1000\b){NUMBER}",
    rf"\b(?:\w+_)?(?:sm|msvc|build|branch){COMPARED}{NUMBER}",
    # A bound of a search, which ends in _TO_TRY, says nothing of any release.
    r"\b(?:FIRST|LAST|OLDEST|NEWEST|LOWEST|HIGHEST)_(?!\w*TO_TRY\b)(?:\w+_)?"
    r"(?:SM|CUDA|CUDNN|NCCL|DRIVER|BUILD|MAJOR|MINOR|PYTHON|GCC|CLANG|MSVC|WSL|GLIBC)(?:_\w+)?"
    r'(?: = | )"?\d')]


def literals_in(source: str) -> Iterator[Tuple[int, str]]:
    """Yields each with the number of its line."""
    found: List[Tuple[int, str]] = []

    def code_of(token: "re.Match[str]") -> str:
        string = token["string"] or ""
        if IN_A_STRING.search(HARMLESS.sub("", string)):
            found.append((token.start(), string))
        if re.fullmatch(r'"\d+"', string):
            return string
        return re.sub(r"[^\n]", " ", token[0])

    code = TOKENS.sub(code_of, source)
    for pattern in IN_CODE:
        found += [(match.start(), " ".join(match[0].split())) for match in pattern.finditer(code)]
    for start, text in sorted(found):
        yield source.count("\n", 0, start) + 1, text


def main(folders: List[str]) -> int:
    count = 0
    for path in sorted(path for folder in folders for path in Path(folder).rglob("*.[ch]")):
        for line, text in literals_in(path.read_text(encoding="utf-8")):
            print(f"{path}:{line}: a version belongs in shared/data (see docs/data.md): {text}")
            count += 1
    return 1 if count else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
