"""What every package says of itself. Whatever the project does not state is marked as such."""

import os
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
# The domain .invalid is reserved, so these can never be taken for someone's address.
NO_MAINTAINER = "Not stated <unknown@maintainer.invalid>"
NO_ADDRESS = "https://release.invalid"


@dataclass(frozen=True)
class Release:
    version: str
    description: str
    time: int  # of every packed file, so that one commit always gives the same bytes
    maintainer: str
    address: str  # of the folder that the packages are published in


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True, env=os.environ | {"LC_ALL": "C"})


def ask_git(*words: str) -> str:
    """Gives nothing without git, or outside a checkout."""
    try:
        return subprocess.run(["git", "-C", SOURCE, *words], capture_output=True, text=True,
                              check=False).stdout.strip()
    except FileNotFoundError:
        return ""


def maintainer_from_git() -> str:
    name, email = ask_git("config", "user.name"), ask_git("config", "user.email")
    return f"{name} <{email}>" if name and email else NO_MAINTAINER


def address_of(remote: str, version: str) -> str:
    """Only GitHub's layout of releases is known. A password in the remote is left behind."""
    match = re.fullmatch(r"(?:\w+://)?(?:[^/]*@)?github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?",
                         remote)
    return f"https://github.com/{match[1]}/releases/download/v{version}" if match else NO_ADDRESS


def release_of(build: Path) -> Release:
    cache = dict(re.findall(r"^(\w+):\w+=(.*)$", (build / "CMakeCache.txt").read_text(), re.M))
    version = cache["CMAKE_PROJECT_VERSION"]
    setting = os.environ.get
    return Release(
        version=version,
        description=cache["CMAKE_PROJECT_DESCRIPTION"],
        time=int(setting("SOURCE_DATE_EPOCH") or ask_git("log", "-1", "--format=%ct")
                 or time.time()),
        maintainer=setting("WSLCUDA_MAINTAINER") or maintainer_from_git(),
        address=(setting("WSLCUDA_RELEASE_URL", "").rstrip("/")
                 or address_of(ask_git("remote", "get-url", "origin"), version)))
