"""The Windows half: Wine, with the registry and files of a PC that has WSL and a GPU."""

import contextlib
import shutil
import subprocess

DISPLAY_CLASS = "{4d36e968-e325-11ce-bfc1-08002be10318}"
SYSTEM = r"HKEY_LOCAL_MACHINE\System\CurrentControlSet"
SOFTWARE = r"HKEY_LOCAL_MACHINE\Software\Microsoft"
DISPLAY = rf"{SYSTEM}\Control\Class\{DISPLAY_CLASS}"
PCI = rf"{SYSTEM}\Enum\PCI"
LXSS = r"HKEY_CURRENT_USER\Software\Microsoft\Windows\CurrentVersion\Lxss"
MSI = rf"{SOFTWARE}\Windows\CurrentVersion\Lxss\MSI"
REBOOT = rf"{SOFTWARE}\Windows\CurrentVersion\Component Based Servicing\RebootPending"
DOCKER = rf"{SOFTWARE}\Windows\CurrentVersion\Uninstall\Docker Desktop"
PLATFORM = ("vmcompute", "HNS", "vfpext")
SERVICES = ("WSLService", "LxssManager", *PLATFORM)


def registry_value(value):
    if isinstance(value, int):
        return f"dword:{value:08x}"
    if isinstance(value, list):
        return "hex(7):" + ("\0".join(value) + "\0\0").encode("utf-16-le").hex(",")
    return '"' + value.replace("\\", "\\\\") + '"'


class Windows:
    imported = None  # the registry outlives a PC

    def __init__(self, workshop, mark):
        self.workshop, self.mark = workshop, mark
        self.c = workshop.drive
        self.profile = self.c / "users" / workshop.user
        self.home = self.profile / "AppData/Local/wslcuda"
        self.wslconfig = self.profile / ".wslconfig"
        self.system32 = self.c / "windows/system32"
        self.program = self.profile / "AppData/Local/Programs/wslcuda"
        self.exe = rf"C:\users\{workshop.user}\AppData\Local\Programs\wslcuda\wslcuda.exe"
        self.build, self.reboot_pending, self.docker_desktop = 22631, False, None
        self.services = {"WSLService", *PLATFORM}
        self.awaits_restart = False  # after wsl --install
        self.adapters = []  # (driver's provider, PCI vendor, name, Windows' version number)
        self.removed_adapters = []  # only their driver keys are left

        workshop.clean_drive()
        for alias, real in [("Windows", "windows"), ("Users", "users"),
                            ("windows/System32", "system32")]:
            (self.c / alias).symlink_to(real)  # the real drive ignores letter case
        for folder in (self.c / "pc", self.c / "Program Files/WSL", self.program):
            folder.mkdir(parents=True)
        (self.c / "Program Files/WSL/system.vhd").write_bytes(b"conectix")
        for name in ("wslcuda.exe", "wslcuda"):
            shutil.copy(workshop.build / "bin" / name, self.program)
        shutil.copy(workshop.windows_double("bridge.exe"), self.system32 / "wsl.exe")
        (self.system32 / "cmd.exe").chmod(0o777)

    def install_driver_files(self):
        for name in ("nvml.dll", "nvcuda.dll"):
            shutil.copy(self.workshop.windows_double("driver.dll"), self.system32 / name)
        (self.system32 / "lxss/lib").mkdir(parents=True, exist_ok=True)
        shutil.copy(self.workshop.linux_double("driver.so"),
                    self.system32 / "lxss/lib/libcuda.so.1")

    def remove_driver_files(self):
        for name in ("nvml.dll", "nvcuda.dll"):
            (self.system32 / name).unlink()
        shutil.rmtree(self.system32 / "lxss")

    @contextlib.contextmanager
    def virtual_disk_service(self):
        """Puts the stand-in in the place of Wine's DLL, and gives the variables that select it."""
        library = self.system32 / "virtdisk.dll"
        of_wine = library.rename(self.c / "pc/virtdisk.dll")
        shutil.copy(self.workshop.windows_double("virtdisk.dll"), library)
        try:
            yield {"WINEDLLOVERRIDES": self.workshop.wine_env["WINEDLLOVERRIDES"] + ";virtdisk=n"}
        finally:
            of_wine.replace(library)

    def adapter_keys(self):
        keys = {}
        for i, adapter in enumerate(self.adapters + self.removed_adapters):
            provider, vendor, name, version = adapter
            keys[rf"{DISPLAY}\{i:04}"] = {
                "ProviderName": provider, "DriverDesc": name, "DriverVersion": version}
            if i < len(self.adapters):
                device = f"VEN_{vendor}&DEV_2786"
                keys[rf"{PCI}\{device}\{i}"] = {
                    "ClassGUID": DISPLAY_CLASS, "Class": "Display", "DeviceDesc": name,
                    "Driver": rf"{DISPLAY_CLASS}\{i:04}", "HardwareID": [f"PCI\\{device}"]}
        return keys

    def registry(self, distros):
        service_keys = {name: rf"{SYSTEM}\Services\{name}" for name in SERVICES}
        keys = {f"-{key}": {}
                for key in (DISPLAY, PCI, LXSS, MSI, REBOOT, DOCKER, *service_keys.values())}
        keys[rf"{SOFTWARE}\Windows NT\CurrentVersion"] = {"CurrentBuildNumber": str(self.build)}
        keys |= {service_keys[name]: {"Start": 3} for name in sorted(self.services)}
        if "WSLService" in self.services:
            keys[MSI] = {"Version": "2.6.1.0", "InstallLocation": "C:\\Program Files\\WSL\\"}
        if self.reboot_pending:
            keys[REBOOT] = {}
        if self.awaits_restart:
            keys[rf"{LXSS}\InstallStatus"] = {}
        if self.docker_desktop:
            keys[DOCKER] = {"DisplayVersion": self.docker_desktop}
        keys |= self.adapter_keys()
        if distros:
            keys[LXSS] = {"DefaultDistribution": distros[0].guid}
        for distro in distros:
            keys[rf"{LXSS}\{distro.guid}"] = {
                "DistributionName": distro.name, "Version": 2, "State": distro.state,
                "RunOOBE": int(distro.awaits_first_run),
                "DefaultUid": distro.default_uid, "Flags": 15 if distro.version == 2 else 7,
                "BasePath": rf"\\?\C:\pc\{distro.name}"}
        lines = ["Windows Registry Editor Version 5.00"]
        for key, values in keys.items():
            lines += ["", f"[{key}]"]
            lines += [f'"{name}"={registry_value(value)}' for name, value in values.items()]
        return "\r\n".join(lines) + "\r\n"

    def sync(self, distros):
        if (text := self.registry(distros)) != Windows.imported:
            Windows.imported = text
            (self.c / "pc/pc.reg").write_text(text, "utf-16")
            self.start(["reg", "import", r"C:\pc\pc.reg"], stdout=subprocess.DEVNULL,
                       stderr=subprocess.DEVNULL).wait()
        # A distro's user may touch every file of the Windows account.
        subprocess.run(["find", self.profile, self.c / "pc", "-type", "d", "-exec", "chmod", "777",
                        "{}", "+"], check=True)
        for pattern in ("settings.ini", "profiles/*/folders.txt", "profiles/*/last-look"):
            for replaced in self.home.glob(pattern):
                shutil.chown(replaced, 1000, 1000)

    def start(self, command, env=None, cwd=None, **streams):
        return self.workshop.wine(*command, env={"SIMULATED_PC": self.mark} | (env or {}),
                                  cwd=cwd or self.profile, **streams)
