"""The broker behind the stand-ins for wsl.exe and for WSL's interop."""

import contextlib
import os
import re
import socketserver
import struct
import subprocess
import threading
import time

from .fresh import RELEASES, make_fresh
from .windows import PLATFORM

PIPES = dict(stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
NOT_FOUND = "Wsl/Service/WSL_E_DISTRO_NOT_FOUND"
LAUNCH_OPTIONS = {"--distribution": "name", "-d": "name", "--user": "user", "-u": "user",
                  "--cd": "folder"}


class Broker(socketserver.ThreadingTCPServer):
    daemon_threads = True
    block_on_close = False
    request_queue_size = 64

    def __init__(self, pc):
        super().__init__(("127.0.0.1", 0), Call)
        self.pc = pc
        self.port = self.server_address[1]
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()


class Call(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def frame(self):
        head = self.rfile.read(5)
        if len(head) < 5:
            return b"", b""
        return head[:1], self.rfile.read(struct.unpack("<I", head[1:])[0])

    def send(self, kind, data):
        with self.lock:
            self.wfile.write(kind + struct.pack("<I", len(data)) + data)

    def handle(self):
        self.lock, self.pc = threading.Lock(), self.server.pc
        raw = {b"A": [], b"E": [], b"R": []}
        while (frame := self.frame())[0] in raw:
            raw[frame[0]].append(frame[1])
        if not frame[0]:
            return
        from_windows = frame[0] == b"W"
        encoding = "utf-16-le" if from_windows else "utf-8"
        args = [word.decode(encoding) for word in raw[b"A"]]
        self.env = dict(item.decode(encoding).partition("=")[::2] for item in raw[b"E"])
        # From Linux, it is the current folder.
        self.command_line = b"".join(raw[b"R"]).decode(encoding)
        with contextlib.suppress(OSError):  # the caller gave up
            code = self.wsl(args) if from_windows else self.interop(args)
            self.send(b"X", struct.pack("<i", code))

    def shared_env(self, translate):
        """The variables that WSLENV names; /p asks for a translated path."""
        items = [item.partition("/") for item in self.env.get("WSLENV", "").split(":") + ["WSLENV"]]
        return {name: translate(self.env[name]) if "p" in flags else self.env[name]
                for name, _, flags in items if name in self.env}

    def interop(self, args):
        translate = self.pc.distro.windows_path
        self.pc.interop_calls.append(args)
        if not self.pc.opens_linux_folders and translate(self.command_line).startswith("\\"):
            self.send(b"2", f"{args[0]}: Invalid argument\n".encode())
            return 1
        process = self.pc.windows.start([translate(args[0]), *args[1:]],
                                        env=self.shared_env(translate), **PIPES)
        self.pc.started_by_interop.append(process)
        return self.relay(process)

    def say(self, text):
        utf8 = self.env.get("WSL_UTF8") == "1" and self.pc.wsl_knows_utf8
        self.send(b"1", text.replace("\n", "\r\n").encode("utf-8" if utf8 else "utf-16-le"))

    def fail(self, code):
        """In Chinese, as on the PCs of many users: only the code is never translated."""
        if "LxssManager" in self.pc.windows.services:  # the in-box WSL gives no code
            self.send(b"1", "参考的对象类型不支持尝试的操作。\r\n".encode("utf-16-le"))
        else:
            self.say(f"系统找不到指定的文件。\n错误代码: {code}\n")
        return -1

    def wsl(self, args):
        self.pc.wsl_calls.append(list(args))
        if self.pc.wsl_ignores in args:
            return 0
        if args[0] == "--install":
            return self.install(args[1:])
        if args[::2] == ["--manage", "--set-default-user"]:
            return self.set_default_user(args[1], args[3])
        if args == ["--list", "--running", "--quiet"]:
            self.say("".join(f"{distro.name}\n" for distro in self.pc.distros if distro.running))
            return 0
        if args == ["--list", "--all", "--verbose"]:
            return self.list_states()
        if args[::2] == ["--manage", "--compact"]:
            return self.compact(self.distro_named(args[1]))
        if args == ["--shutdown"]:
            self.pc.shut_down()
            return 0
        if args[0] == "--export":
            return self.export(*args[1:])
        if args[0] == "--import":
            return self.take_in(*args[1:])
        if args[0] in ("--manage", "--update", "--set-default", "--set-version"):
            return 0
        options = self.command_line.partition(" --exec ")[0]
        if re.search(r' --distribution +"| "-', options):  # wsl.exe keeps these quotes
            return self.fail(NOT_FOUND)
        given = {}
        while args[1:] and args[0] in LAUNCH_OPTIONS:
            flag, value, *args = args
            given[LAUNCH_OPTIONS[flag]] = value
        if args[:1] != ["--exec"] or "name" not in given:
            return self.fail("Wsl/E_INVALIDARG")
        return self.execute(command=args[1:], **given)

    def install(self, args):
        """It exits with 0 also where it has only turned the platform on, and a restart is due."""
        windows = self.pc.windows
        if not set(PLATFORM) <= windows.services:
            windows.services.add("WSLService")
            windows.awaits_restart = True
            self.say("请求的操作成功。直到重新启动系统前更改将不会生效。\n")
        elif "--no-distribution" not in args:
            name = args[args.index("--name") + 1] if "--name" in args else args[0]
            if args[0] not in RELEASES:
                return self.fail("Wsl/InstallDistro/WSL_E_DISTRO_NOT_FOUND")
            if self.distro_named(name):
                return self.fail("Wsl/InstallDistro/ERROR_ALREADY_EXISTS")
            self.pc.distro = self.pc.add_distro(name, generation=len(self.pc.made))
            make_fresh(self.pc.distro, args[0])
        windows.sync(self.pc.distros)
        return 0

    def list_states(self):
        self.say("  NAME      STATE      VERSION\n")
        for distro in self.pc.distros:
            state = distro.activity or ("Running" if distro.running else "Stopped")
            self.say(f"  {distro.name}    {state}    {distro.version}\n")
        return 0

    def compact(self, distro):
        """The disk keeps a quarter of its length."""
        if not self.pc.wsl_compacts:
            return self.fail("Wsl/E_INVALIDARG")
        if any(each.running for each in self.pc.distros):
            return self.fail("Wsl/Service/ERROR_SHARING_VIOLATION")
        os.truncate(distro.disk, distro.disk.stat().st_size // 4)
        return 0

    def distro_named(self, name):
        return next((each for each in self.pc.distros if each.name == name), None)

    def set_default_user(self, name, user):
        distro = self.distro_named(name)
        account = distro and re.search(rf"(?m)^{re.escape(user)}:x:(\d+):\d+::([^:]+)",
                                       distro.path("/etc/passwd").read_text())
        if not account:
            return 1
        distro.default_uid = int(account[1])
        distro.env |= {"USER": user, "HOME": account[2]}
        self.pc.windows.sync(self.pc.distros)
        return 0

    def on_drive(self, path):
        return self.pc.windows.c / path[3:].replace("\\", "/")

    def export(self, name, path):
        """As in WSL, the file is emptied first, and deleted on a failure."""
        image = next(each for each in self.pc.distros if each.name == name).image
        self.on_drive(path).write_bytes(image or b"")
        if image:
            return 0
        self.on_drive(path).unlink()
        return self.fail("Wsl/Service/E_FAIL")

    def take_in(self, name, folder, file, *_):
        if not self.on_drive(folder).parent.is_dir():
            return self.fail("Wsl/E_FAIL")
        if file.endswith(".tar") and "unlisted" not in name:
            self.pc.add_distro(name)
            self.pc.windows.sync(self.pc.distros)
        return 0

    def execute(self, name, command, folder="/", user=None):
        distro = self.distro_named(name)
        if not distro or distro.start_error:
            return self.fail(distro.start_error if distro else NOT_FOUND)
        time.sleep(distro.start_delay)
        if self.pc.closed:
            return -1
        distro.running = True
        process = distro.start(command, root=user == "root" or distro.default_uid == 0,
                               cwd=distro.linux_path(folder) if distro.mount else None,
                               env=self.shared_env(distro.linux_path), **PIPES)
        code = self.relay(process)
        return 1 if code in (126, 127) else abs(code)  # as WSL reports a failed exec and a signal

    def relay(self, process):
        def drain(kind, stream):
            with stream, contextlib.suppress(OSError):
                while data := os.read(stream.fileno(), 65536):
                    self.send(kind, data)

        errors = threading.Thread(target=drain, args=(b"2", process.stderr), daemon=True)
        errors.start()
        drain(b"1", process.stdout)
        errors.join(1)
        return process.wait()
