"""A distro as `wsl --install --no-launch` leaves it. Its tools are scripts that keep a log."""

import re

from .distro import GIB
from .software import Environment
from .workshop import copy_program

RELEASES = {"Ubuntu-22.04": ("Ubuntu 22.04.5 LTS", "3.10"),
            "Ubuntu-24.04": ("Ubuntu 24.04.4 LTS", "3.12")}
LOG = "/tmp/tools.log"
SCRIPTS = {
    "/usr/sbin/useradd": """for user; do :; done
echo "$user:x:1000:1000::/home/$user:/bin/bash" >> /etc/passwd
echo "$user:x:1000:" >> /etc/group
cp -R /etc/skel "/home/$user"
""",
    "/usr/bin/passwd": """[ "$1" = -S ] || { echo > "/etc/password-of-$1"; exit; }
[ -e "/etc/password-of-$2" ] && echo "$2 P 2026-01-01" || echo "$2 L 2026-01-01"
""",
    "/usr/bin/sudo": "echo 'sudo: a password is required' >&2; exit 1\n",
    "/usr/bin/apt-get": """[ ! -e /tmp/ctrl-c ] || kill -INT $$
[ "$(id -u)" = 0 ] && [ ! -e /tmp/apt-is-down ] || exit 100
for name; do
    case $name in -*|update|install) continue;; esac
    echo > "/var/lib/dpkg/info/$name.list"
    [ ! -d "/var/cache/apt/$name" ] || cp -RT "/var/cache/apt/$name" /
done
"""}


def script(distro, path, text):
    distro.write(path, f'#!/bin/sh\necho "${{0##*/}} $*" >> {LOG}\n{text}', 0o755)


def stock_python(distro, python):
    """Once apt has brought venv, it makes one that has PyTorch 2.8 and passes verify."""
    ready = Environment(distro, "/ready", python=python, active=False)
    ready.torch("2.8.0", "12.8")
    ready.trains()
    distro.link("/ready/bin/python", "python3")
    script(distro, f"/usr/bin/python{python}", r"""[ "$2" = venv ] || exit 1
mkdir -p "$3"; cp -RT /ready "$3"
echo "export VIRTUAL_ENV='$3' PATH='$3/bin':\$PATH" > "$3/bin/activate"
""")
    distro.link("/usr/bin/python3", f"python{python}")
    distro.write(f"/usr/lib/python{python}/os.py", "")
    distro.write(f"/var/cache/apt/python3-venv/usr/lib/python{python}/ensurepip/__init__.py", "")
    distro.write(f"/var/cache/apt/python3-dev/usr/include/python{python}/Python.h", "")


def boot_with_wslconfig(distro):
    path = distro.workshop.drive / "users" / distro.workshop.user / ".wslconfig"
    sizes = dict(re.findall(r"(?m)^(\w+)=(\d+)GB", path.read_text() if path.exists() else ""))
    distro.memory(int(sizes.get("memory", 8)) * GIB,
                  ("/dev/sdc", "partition", int(sizes.get("swap", 2)) * GIB))


def make_fresh(distro, release):
    system, python = RELEASES[release]
    distro.default_uid, distro.awaits_first_run, distro.running = 0, True, False
    distro.path("/home/me").rename(distro.path("/etc/skel"))
    distro.write("/etc/passwd", "root:x:0:0::/root:/bin/bash\ngames:x:5:60::/:/bin/false\n")
    distro.write("/etc/group", "root:x:0:\nadm:x:4:\nsudo:x:27:\nadmin:x:110:\n")
    distro.write("/etc/os-release", f'PRETTY_NAME="{system}"\n')
    distro.write(LOG, "", 0o666)
    distro.path("/var/lib/dpkg/info").mkdir(parents=True)
    for name in ("tar", "xz", "gzip", "sha256sum", "mkdir"):
        copy_program(name, distro.root)
    for path, text in SCRIPTS.items():
        script(distro, path, text)
    for name in ("gcc", "g++"):
        folder = "/var/cache/apt/build-essential/usr/bin"
        distro.write(f"{folder}/{name}-11", "#!/bin/sh\nexit 1\n", 0o755)
        distro.link(f"{folder}/{name}", f"{name}-11")
    stock_python(distro, python)
    boot_with_wslconfig(distro)
