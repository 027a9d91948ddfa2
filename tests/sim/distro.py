"""The Linux half: a few of this machine's programs in a chroot, dressed as a WSL2 distro."""

import json
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

GIB = 1 << 30
WSL_LIB = "/usr/lib/wsl/lib"
SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

# The mounts are private to each command, so that nothing is ever left mounted.
ENTER = r"""set -e; root=$1; drive=$2; mount=$3; user=$4; shift 4
mount --bind /proc "$root/run/pc/proc"
for node in null urandom full; do mount --bind /dev/$node "$root/dev/$node"; done
[ -z "$mount" ] || mount --bind "$drive" "$root$mount"
umask 0
exec chroot --userspec="$user" "$root" /usr/bin/env -i "$@"
"""
WSLPATH = r"""#!/bin/bash
p=$2
if [[ $1 == -w ]]; then
    case $p in MOUNT|MOUNT/*) p=C:${p#MOUNT};; *) p=//wsl.localhost/NAME$p;; esac
    p=${p//\//\\}
else
    p=${p//\\//}; p=MOUNT${p:2}
fi
printf '%s\n' "$p"
"""


class Distro:
    def __init__(self, workshop, mark, name, mount="/mnt/c", generation=0):
        self.workshop, self.name, self.mount = workshop, name, mount
        self.guid = "{%s}" % uuid.uuid5(uuid.NAMESPACE_DNS, f"{name}/{generation}")
        self.version, self.state, self.default_uid, self.running = 2, 1, 1000, True
        self.start_error, self.start_delay, self.awaits_first_run = None, 0, False
        self.activity = None  # the state that wsl --list shows, such as Exporting
        self.image = None  # what an export writes; None makes it fail
        self.root = Path(tempfile.mkdtemp(dir=workshop.folder)) / "root"
        subprocess.run(["cp", "-al", workshop.template, self.root], check=True)
        self.disk = workshop.drive / "pc" / name / "ext4.vhdx"
        self.disk.parent.mkdir(exist_ok=True)
        self.disk.write_bytes(b"vhdxfile")
        self.mark = f"{mark}/{name}"  # in the environment of every program started here
        self.env = {"HOME": "/home/me", "USER": "me", "SHELL": "/bin/bash", "LANG": "C.UTF-8",
                    "WSL_DISTRO_NAME": name, "PATH": f"{SYSTEM_PATH}:{WSL_LIB}",
                    "SIMULATED_PC": self.mark}
        self.furnish()

    def furnish(self):
        for folder in ("/run/pc/proc", "/run/WSL", "/tmp", self.mount):
            self.path(folder).mkdir(parents=True)
        self.path("/tmp").chmod(0o1777)
        files = {
            "/dev/null": "", "/dev/urandom": "", "/dev/full": "", "/dev/dxg": "",
            "/etc/passwd": "root:x:0:0::/root:/bin/bash\nme:x:1000:1000::/home/me:/bin/bash\n",
            "/etc/group": "root:x:0:\nme:x:1000:\n",
            "/etc/os-release": 'PRETTY_NAME="Ubuntu 24.04.1 LTS"\n',
            "/etc/wsl.conf": "[boot]\nsystemd=true\n",
            "/home/me/.profile": ". ~/.bashrc\n",
            "/home/me/.bashrc": "case $- in *i*) ;; *) return;; esac\n",
            "/proc/vmstat": "oom_kill 0\n", "/proc/uptime": "3600.00 7000.00\n",
            "/proc/sys/fs/binfmt_misc/WSLInterop": "enabled\n",
            "/proc/sys/kernel/osrelease": "6.6.87.2-microsoft-standard-WSL2\n",
            "/proc/mounts": "/dev/sdd / ext4 rw,relatime,errors=remount-ro 0 0\n"
                            f"C:\\134 {self.mount} 9p rw,aname=drvfs;path=C:\\;uid=1000 0 0\n",
            f"{WSL_LIB}/libdxcore.so": ""}
        for name, content in files.items():
            self.write(name, content)
        self.write("/usr/bin/wslpath",
                   WSLPATH.replace("MOUNT", self.mount).replace("NAME", self.name), 0o755)
        for name, double in [("libcuda.so.1", "driver.so"), ("libnvidia-ml.so.1", "driver.so"),
                             ("nvidia-smi", "nvidia-smi")]:
            self.write(f"{WSL_LIB}/{name}", self.workshop.linux_double(double).read_bytes(), 0o555)
        self.write("/etc/ld.so.conf", "include /etc/ld.so.conf.d/*.conf\n")
        self.write("/etc/ld.so.conf.d/ld.wsl.conf", WSL_LIB)
        self.write("/etc/ld.so.conf.d/x86_64-linux-gnu.conf", "/usr/lib/x86_64-linux-gnu\n")
        self.ldconfig()
        self.link("/proc/self", "/run/pc/proc/self")
        self.memory(8 * GIB, ("/dev/sdc", "partition", 2 * GIB))

    def path(self, name):
        return self.root / name.lstrip("/")

    def linux_path(self, name):
        return self.mount + name[2:].replace("\\", "/") if name[1:2] == ":" else name

    def windows_path(self, name):
        on_drive = Path(name).is_relative_to(self.mount)
        path = "C:" + name[len(self.mount):] if on_drive else f"//wsl.localhost/{self.name}{name}"
        return path.replace("/", "\\")

    def write(self, name, content, mode=0o644):
        path = self.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        path.chmod(mode)

    def append(self, name, text):
        self.write(name, self.path(name).read_text() + text)

    def link(self, name, target):
        self.path(name).parent.mkdir(parents=True, exist_ok=True)
        self.path(name).unlink(missing_ok=True)
        self.path(name).symlink_to(target)

    def remove(self, *names):
        subprocess.run(["rm", "-rf", *map(self.path, names)], check=True)

    def memory(self, limit, *swaps):
        """The limit is what WSL was told to give; each swap is (name, type, bytes)."""
        self.write("/proc/meminfo", f"MemTotal:       {int(limit * 0.975) // 1024} kB\n")
        self.write("/proc/swaps", "Filename\tType\tSize\tUsed\tPriority\n" + "".join(
            f"{name:<40}{kind}\t{size // 1024}\t0\t-2\n" for name, kind, size in swaps))

    def toolkit(self, version, on_path=True):
        root = f"/usr/local/cuda-{version}"
        self.write(f"{root}/bin/nvcc", "#!/bin/sh\nexit 1\n", 0o755)
        self.write(f"{root}/bin/nvcc.profile", "")
        self.write(f"{root}/version.json", json.dumps({"cuda": {"version": f"{version}.1"}}))
        self.path(f"{root}/targets/x86_64-linux/lib").mkdir(parents=True)
        self.link(f"{root}/lib64", "targets/x86_64-linux/lib")
        self.link("/usr/local/cuda", f"cuda-{version}")
        if not self.path("/usr/bin/gcc").exists():
            self.gcc(10)
        if on_path:
            self.append("/home/me/.bashrc", f"export PATH={root}/bin:$PATH\n")
        return root

    def gcc(self, major):
        for name in ("gcc", "g++"):
            self.write(f"/usr/bin/{name}-{major}", "#!/bin/sh\nexit 1\n", 0o755)
            self.link(f"/usr/bin/{name}", f"{name}-{major}")

    def ldconfig(self):
        subprocess.run(["/sbin/ldconfig", "-r", self.root], check=True, stderr=subprocess.DEVNULL)

    def start(self, command, root=False, cwd=None, env=None, **streams):
        """A variable whose value is None is left out."""
        env = self.env | ({"HOME": "/root", "USER": "root"} if root else {}) | (env or {})
        if (home := self.path(self.env["HOME"])).exists():
            subprocess.run(["chown", "-hR", "1000:1000", home], check=True)
        return subprocess.Popen(
            ["unshare", "-m", "sh", "-c", ENTER, "-", self.root, self.workshop.drive, self.mount,
             "0:0" if root else "1000:1000", "-C", cwd or env["HOME"],
             *(f"{name}={value}" for name, value in env.items() if value is not None), *command],
            start_new_session=True, **streams)

    def close(self):
        shutil.rmtree(self.root.parent)
