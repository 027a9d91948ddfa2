"""Usage: index_names.py index|links TRUSTED_HOSTS NAME... Prints those of the names that a package
index, or a page of links, has. Its addresses are in WSLCUDA_INDEXES, since they may hold a secret.

It fails, with the cause as its last line, unless it is sure that the other names are not there.
It runs in the user's Python, from 3.5 on."""

import base64
import concurrent.futures
import netrc
import os
import re
import ssl
import sys
import urllib.error
import urllib.parse
import urllib.request
from typing import List, Set, Tuple

TIMEOUT_SECONDS = 15
AT_ONCE = 8


class Unsure(Exception):
    pass


class StayHere(urllib.request.HTTPRedirectHandler):
    """An index that sends a name elsewhere answers for it, and its password stays with it."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def credentials(parts: urllib.parse.SplitResult) -> str:
    if parts.username is not None:
        return urllib.parse.unquote(parts.username + ":" + (parts.password or ""))
    try:
        known = netrc.netrc(os.environ.get("NETRC")).authenticators(parts.hostname or "")
    except (OSError, netrc.NetrcParseError):
        return ""
    return "%s:%s" % (known[0], known[2]) if known else ""


def ask(address: str, trusted: List[str]) -> Tuple[int, str]:
    """Gives HTTP's status and the page."""
    parts = urllib.parse.urlsplit(address)
    if parts.scheme in ("file", ""):
        path = urllib.parse.unquote(parts.path)
        if os.path.isfile(path):
            with open(path, encoding="utf-8", errors="replace") as file:
                return 200, file.read()
        return (200, " ".join(os.listdir(path))) if os.path.isdir(path) else (404, "")
    host = parts.netloc.rpartition("@")[2]
    request = urllib.request.Request(parts._replace(netloc=host).geturl())
    secret = credentials(parts)
    if secret:
        request.add_header("Authorization", "Basic " + base64.b64encode(secret.encode()).decode())
    handlers = [StayHere()]  # type: List[urllib.request.BaseHandler]
    if parts.scheme == "https":
        context = ssl.create_default_context(
            cafile=os.environ.get("PIP_CERT") or os.environ.get("REQUESTS_CA_BUNDLE"))
        if host in trusted or parts.hostname in trusted:
            context.check_hostname = False
            context.verify_mode = ssl.CERT_NONE
        handlers.append(urllib.request.HTTPSHandler(context=context))
    try:
        with urllib.request.build_opener(*handlers).open(request, None, TIMEOUT_SECONDS) as answer:
            return 200, answer.read().decode(errors="replace")
    except urllib.error.HTTPError as error:
        return error.code, ""


def on_page(address: str, trusted: List[str], names: List[str]) -> Set[str]:
    status, page = ask(address, trusted)
    if status != 200:
        raise Unsure("HTTP %d" % status)
    files = re.findall(r"([\w.-]+?)-\d[^\s\"'<>/]*\.(?:whl|tar\.gz|zip)", page)
    return {re.sub(r"[-_.]+", "-", file).lower() for file in files} & set(names)


def in_index(address: str, trusted: List[str], names: List[str]) -> Set[str]:
    def status_of(name: str) -> int:
        return ask(address.rstrip("/") + "/" + (name and name + "/"), trusted)[0]

    # A server that is down costs one wait, and not one for each name.
    of_root = status_of("")
    with concurrent.futures.ThreadPoolExecutor(AT_ONCE) as pool:
        statuses = list(pool.map(status_of, names))
    found = {name for name, status in zip(names, statuses) if status < 400}
    # A bucket says 403 for what it lacks, and some servers say 404 to a wrong password. So either
    # counts only from one that has shown something.
    odd = [status for status in statuses if status >= 400 and status not in (403, 404)]
    if odd or not (found or of_root == 200):
        raise Unsure("HTTP %d" % (odd + statuses)[0])
    return found


def main(kind: str, trusted: str, *names: str) -> None:
    look = on_page if kind == "links" else in_index
    try:
        for address in os.environ["WSLCUDA_INDEXES"].split():
            print("\n".join(look(address, trusted.split(), list(names))))
    except Unsure as cause:
        sys.exit(str(cause))
    except Exception as cause:
        # The text of an error may quote the address.
        reason = getattr(cause, "reason", cause)
        sys.exit(getattr(reason, "strerror", None) or type(reason).__name__)


if __name__ == "__main__":
    main(*sys.argv[1:])
