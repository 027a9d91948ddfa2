"""A whole PC, with wslcuda installed on its Windows side."""

import json
import os
import subprocess
import tempfile
import time
import uuid

from .bridge import Broker
from .distro import SYSTEM_PATH, Distro
from .windows import PLATFORM, Windows
from .workshop import Workshop, end_marked_processes

COMPANION = "/usr/local/bin/wslcuda"
RTX_4070 = ("8.9", 0, "NVIDIA GeForce RTX 4070")  # capability, NVML's driver model, name
STUCK_AFTER_SECONDS = 120


class Result:
    def __init__(self, start):
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            self.code = start(stdin=subprocess.DEVNULL, stdout=out, stderr=err).wait(
                STUCK_AFTER_SECONDS)
            self.out, self.err = (os.pread(file.fileno(), 1 << 26, 0).decode()
                                  for file in (out, err))
        self.text = self.out + self.err
        # No output may do either, whatever its test is about.
        assert "(null)" not in self.text, self.text
        assert "\nDone" not in f"\n{self.out}\n{self.err}" or (
            "Nothing was changed" not in self.text), self.text

    @property
    def json(self):
        return json.loads(self.out)


class PC:
    """Starts healthy: Windows 11, an RTX 4070 on driver 581.57, Ubuntu with no toolkit."""

    def __init__(self, mount="/mnt/c"):
        self.workshop, self.mark = Workshop.current, uuid.uuid4().hex
        self.wsl_calls, self.interop_calls, self.distros = [], [], []
        self.wsl_knows_utf8, self.opens_linux_folders, self.closed = True, True, False
        self.wsl_compacts, self.started_by_interop = True, []
        self.made = []  # every distro, registered or not
        self.wsl_ignores = None  # a call with this word does nothing, and exits with 0
        self.windows = Windows(self.workshop, self.mark)
        self.broker = Broker(self)
        (self.windows.c / "pc/port").write_text(str(self.broker.port))
        self.gpu()
        self.distro = self.add_distro("Ubuntu", mount=mount)
        self.wslconfig("[wsl2]\nmemory=8GB\nswap=2GB\n")

    def add_distro(self, name, **options):
        distro = Distro(self.workshop, self.mark, name, **options)
        distro.write("/run/pc/port", str(self.broker.port))
        distro.write("/run/pc/gpu.txt", (self.windows.c / "pc/gpu.txt").read_text())
        self.distros.append(distro)
        self.made.append(distro)
        return distro

    def keep_to_loopback(self, mirror, driver_service=None):
        """Sets every address that wslcuda could reach by itself."""
        self.windows.home.mkdir(parents=True, exist_ok=True)
        (self.windows.home / "settings.ini").write_text(
            f"[wslcuda]\ndriverService={driver_service or mirror}\nmirror={mirror}\n"
            f"torchIndex={mirror}/whl\ncondaChannel={mirror}/conda\n")

    def unregister(self, distro):
        self.distros.remove(distro)
        distro.disk.unlink()

    def make_bare(self):
        """As a PC comes from the shop, but for NVIDIA's driver."""
        self.unregister(self.distro)
        self.windows.services = set()
        self.windows.wslconfig.unlink()

    def reboot(self):
        self.shut_down()
        if self.windows.awaits_restart:
            self.windows.services |= set(PLATFORM)
        self.windows.awaits_restart = False

    def gpu(self, driver="581.57", cuda=13000, cards=(RTX_4070,), fault="none",
            sides=("windows", "linux")):
        """The faults are those of tests/doubles."""
        state = f"{driver} {cuda} {fault}\n" + "".join("%s %d %s\n" % card for card in cards)
        if "linux" in sides:
            for distro in self.distros:
                distro.write("/run/pc/gpu.txt", state)
        if "windows" in sides:
            (self.windows.c / "pc/gpu.txt").write_text(state)
            digits = driver.replace(".", "")
            self.windows.adapters = [("Intel", "8086", "Intel(R) UHD Graphics", "31.0.101.4577")]
            self.windows.adapters += [("NVIDIA", "10DE", name, f"32.0.1{digits[0]}.{digits[1:]}")
                                      for _, _, name in cards]
            self.windows.install_driver_files()

    def wslconfig(self, content, edited_since_boot=False):
        path = self.windows.wslconfig
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        path.chmod(0o666)
        if not edited_since_boot:
            os.utime(path, (time.time() - 86400,) * 2)

    def shut_down(self):
        """As in WSL, this ends every program in every distro, the caller included, and the
        Windows programs that those have started, but not their children."""
        for distro in self.distros:
            distro.running = False
            end_marked_processes(distro.mark)
        while self.started_by_interop:
            self.started_by_interop.pop().kill()

    def start_on_windows(self, *args, **options):
        self.windows.sync(self.distros)
        return self.windows.start([self.windows.exe, *args], **options)

    def on_windows(self, *args, env=None):
        return Result(lambda **streams: self.start_on_windows(*args, env=env, **streams))

    def install_companion(self):
        if not self.distro.path(COMPANION).exists():
            self.distro.write(COMPANION, (self.workshop.build / "bin/wslcuda").read_bytes(), 0o755)

    def start_in_distro(self, *args, sudo=False, env=None, **streams):
        """Runs the companion as a person at a terminal would, so that ~/.bashrc counts."""
        self.windows.sync(self.distros)
        self.install_companion()
        if sudo:
            env = {"SUDO_USER": "me", "PATH": SYSTEM_PATH, "WSL_DISTRO_NAME": None}
            return self.distro.start([COMPANION, *args], root=True, env=env, **streams)
        return self.start_in_terminal([COMPANION, *args], env=env, **streams)

    def start_in_terminal(self, command, **options):
        # An interactive bash without a terminal complains of that.
        script = 'exec 3>&2 2>/dev/null; exec bash -lic \'exec "$@" 2>&3 3>&-\' - "$@"'
        return self.distro.start(["sh", "-c", script, "-", *command], **options)

    def shell(self, line):
        """Runs a line as if it were pasted into a new terminal."""
        return Result(lambda **streams: self.start_in_terminal(["bash", "-c", line], **streams))

    def in_distro(self, *args, **options):
        return Result(lambda **streams: self.start_in_distro(*args, **options, **streams))

    def close(self):
        self.closed = True
        self.broker.shutdown()
        self.broker.server_close()
        end_marked_processes(self.mark)
        for distro in self.made:
            if distro.root.exists():
                distro.close()
