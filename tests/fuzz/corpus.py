"""The committed inputs. corpus/TARGET.txt holds those of one target.

A line "=== WHAT IT SHOWS" starts an input, and the line break before the next is no part of it.
%XX stands for a byte, and %{N} for N zero bytes. "=== WHAT < FILE" takes a file of tests/fixtures.
"""

import re
from pathlib import Path

HERE = Path(__file__).resolve().parent


def decoded(text):
    return re.sub(rb"%([0-9A-F]{2})|%\{(\d+)\}",
                  lambda found: bytes([int(found[1], 16)]) if found[1] else bytes(int(found[2])),
                  text)


def targets():
    return sorted(path.stem for path in (HERE / "corpus").glob("*.txt"))


def unpack(target, folder):
    """Writes each input of the target to a file of its own, and returns the paths."""
    folder.mkdir(parents=True, exist_ok=True)
    pieces = re.split(rb"\n=== (.*)", b"\n" + (HERE / f"corpus/{target}.txt").read_bytes()[:-1])
    paths = []
    for title, text in zip(pieces[1::2], pieces[2::2]):
        name, _, fixture = title.decode().partition(" < ")
        paths.append(folder / re.sub(r"\W+", "-", name))
        paths[-1].write_bytes((HERE.parent / "fixtures" / fixture).read_bytes() if fixture
                              else decoded(text[1:]))
    return paths
