"""The variables in the registry, which Wine gives to each program as Windows does to a terminal."""

import re
import subprocess

USER = r"HKEY_CURRENT_USER\Environment"
MACHINE = r"HKEY_LOCAL_MACHINE\System\CurrentControlSet\Control\Session Manager\Environment"
TEXT, EXPANDED, BINARY = 1, 2, 3


class Variables:
    """A dictionary maps each name to its type and text. The registry outlives a PC, so whoever
    changes it calls restore."""

    def __init__(self, windows, key=USER):
        self.windows, self.key, self.file = windows, key, windows.c / "pc/variables.reg"
        self.original = self.read()

    def reg(self, *words):
        code = self.windows.start(["reg", *words], stdout=subprocess.DEVNULL).wait()
        assert code == 0, words

    def read(self):
        self.reg("export", self.key, r"C:\pc\variables.reg", "/y")
        lines = self.file.read_text("utf-16").replace("\\\n  ", "")
        values = {name: (TEXT, re.sub(r"\\(.)", r"\1", text))
                  for name, text in re.findall(r'(?m)^"(.*?)"="(.*)"$', lines)}
        for name, kind, data in re.findall(r'(?m)^"(.*?)"=hex(?:\((\d)\))?:(.*)$', lines):
            text = bytes.fromhex(data.replace(",", "")).decode("utf-16-le")
            values[name] = (int(kind or BINARY), text.removesuffix("\0"))
        return values

    def write(self, values):
        lines = ["Windows Registry Editor Version 5.00", f"[-{self.key}]", f"[{self.key}]"]
        for name, (kind, text) in values.items():
            lines.append(f'"{name}"=hex({kind}):' + f"{text}\0".encode("utf-16-le").hex(","))
        self.file.write_text("\r\n".join(lines) + "\r\n", "utf-16")
        self.reg("import", r"C:\pc\variables.reg")

    def set(self, **values):
        self.write(self.read() | values)

    def restore(self):
        self.write(self.original)
