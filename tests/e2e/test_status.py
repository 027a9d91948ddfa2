"""What the probes find. The judgements themselves are covered in tests/unit."""

from sim.distro import GIB, WSL_LIB
from sim.pc import RTX_4070

from .case import PCTest

WSL_SWAP = ("/dev/sdc", "partition", 2 * GIB)


class Healthy(PCTest):
    def test_both_sides_give_the_same_findings(self):
        self.distro.toolkit("12.6")
        reports = self.status(), self.distro_status()
        for report in reports:
            self.assertEqual(report["handshake"], "live")
            self.assertEqual(self.alarms(report), [])
            self.assertEqual(self.alarms(report, ("skip",)), [
                "host.toolkit", "cudnn.installed", "nccl.installed",
                *(check["id"] for check in report["checks"]
                  if check["id"].startswith("python.") and check["id"] != "python.location"),
                "docker.gpu"])
        first, second = ([c for c in r["checks"] if c["id"] != "host.disk"] for r in reports)
        self.assertEqual(first, second)

    def test_status_writes_only_in_the_home(self):
        self.pc.in_distro("--version")
        before = self.pc.workshop.drive_files(), set(self.distro.root.rglob("*"))
        self.status(), self.distro_status()
        added = self.pc.workshop.drive_files() - before[0]
        self.assertEqual([name for name in added if b"/AppData/Local/wslcuda" not in name], [])
        self.assertEqual(set(self.distro.root.rglob("*")), before[1])
        self.assertEqual(list((self.windows.home / "exchange").iterdir()), [])

    def test_several_gpus(self):
        self.pc.gpu(cards=[RTX_4070, RTX_4070, ("8.6", 0, "NVIDIA RTX A2000, Laptop")])
        report = self.status()
        for check in ("host.driver", "gpu.smi", "gpu.cuda"):
            self.finds(report, check, "ok", "2 x NVIDIA GeForce RTX 4070", "RTX A2000, Laptop")

    def test_exit_codes_follow_the_verdict(self):
        self.exits(self.pc.on_windows(), 0, "Linux can use the GPU", "warning")
        self.exits(self.pc.on_windows("--strict"), 1)
        self.distro.remove("/dev/dxg")
        self.exits(self.pc.on_windows(), 1, "Not ready", "/dev/dxg is missing")


class Host(PCTest):
    def test_no_wsl_gives_the_command_and_runs_no_wsl_exe(self):
        self.windows.services, self.pc.distros = set(), []
        report = self.status()
        check = self.finds(report, "host.wsl", "fail")
        self.assertEqual(check["commands"], [{"side": "windows", "command": "wslcuda up"}])
        self.assertEqual((report["handshake"], self.pc.wsl_calls), ("absent", []))

    def test_reboot_pending(self):
        self.windows.services, self.pc.distros = {"WSLService"}, []
        self.windows.reboot_pending = True
        self.finds(self.status(), "host.wsl", "fail", "reboot")

    def test_old_windows_is_the_only_failure(self):
        self.windows.build = 19043
        self.distro.remove("/dev/dxg")
        self.pc.gpu(fault="blocked", sides=["linux"])
        self.assertEqual(self.failures(self.status()), ["host.windows"])

    def test_driver_version_from_the_registry_alone(self):
        self.pc.gpu(driver="456.38")
        self.windows.remove_driver_files()
        self.finds(self.status("--local"), "host.driver", "fail", "456.38", "11.1")

    def test_card_that_was_removed_does_not_count(self):
        self.windows.removed_adapters = [self.windows.adapters.pop()]
        self.windows.remove_driver_files()
        self.finds(self.status("--local"), "host.driver", "fail", "no NVIDIA GPU")

    def test_card_on_the_basic_display_driver(self):
        self.windows.adapters = [("Microsoft", "10DE", "Basic Display Adapter", "10.0.22621.1")]
        self.windows.remove_driver_files()
        self.finds(self.status("--local"), "host.driver", "fail", "no NVIDIA driver")

    def test_tcc_card(self):
        self.pc.gpu(cards=[("8.9", 1, "NVIDIA L40S")])
        self.pc.gpu(fault="blocked", sides=["linux"])
        report = self.status()
        self.finds(report, "host.driver", "fail", "TCC")
        self.assertEqual(self.failures(report), ["host.driver"])

    def test_garbled_or_crashing_nvml_dll(self):
        self.pc.gpu(fault="crash", sides=["windows"])
        self.finds(self.status(), "host.driver", "warn", "crashes", "581.57")
        (self.windows.system32 / "nvml.dll").write_bytes(b"MZ garbage")
        self.finds(self.status(), "host.driver", "warn", "unusable")

    def test_misnamed_configs(self):
        content = self.windows.wslconfig.read_bytes()
        self.windows.wslconfig.unlink()
        profile = self.windows.profile
        for path in (profile / ".wslconfig.txt", profile / ".wslconf", profile / "wslconfig",
                     profile.with_name(profile.name + ".wslconfig"),
                     self.distro.path("/home/me/.wslconfig")):
            with self.subTest(path.name):
                path.write_bytes(content)
                self.finds(self.status(), "host.wslconfig", "warn", path.name,
                           "config set memory=8GB swap=2GB")
                path.unlink()
        (profile / ".wslconfig.bak").write_bytes(content)
        self.finds(self.status(), "host.wslconfig", "ok")

    def test_userprofile_variable_is_not_consulted(self):
        shown = self.pc.on_windows("config", "show", "--json", env={"USERPROFILE": r"C:\pc"}).json
        self.assertEqual(shown["settings"]["wsl2.memory"]["value"], 8 * GIB)

    def test_distro_that_does_not_start_keeps_its_disk(self):
        code = "Wsl/Service/CreateInstance/CreateVm/MountVhd/HCS/ERROR_FILE_NOT_FOUND"
        self.distro.running, self.distro.start_error = False, code
        (self.windows.c / "Program Files/WSL/system.vhd").unlink()
        for self.pc.wsl_knows_utf8 in (True, False):
            self.finds(self.status(), "host.wsl", "fail", code + "\n", "system.vhd",
                       r"C:\pc\Ubuntu\ext4.vhdx", "Do not reinstall")


class Gpu(PCTest):
    def test_hang_on_both_sides_still_gives_a_full_report(self):
        self.exits(self.pc.on_windows("config", "set", "wslcuda.probeTimeout=3"), 0)
        self.pc.gpu(fault="hang")
        for report in self.status(), self.distro_status():
            self.finds(report, "host.driver", "fail", "no answer in 3 s")
            self.finds(report, "swap.active", "ok")
            self.assertEqual((report["handshake"], self.failures(report)),
                             ("live", ["host.driver"]))

    def test_crash_in_linux(self):
        self.pc.gpu(fault="crash", sides=["linux"])
        report = self.distro_status()
        self.finds(report, "gpu.cuda", "fail", "crashes")
        self.assertEqual(self.failures(report), ["gpu.cuda"])

    def test_only_the_table_of_nvidia_smi_crashes(self):
        self.pc.gpu(fault="table-crash")
        self.finds(self.status(), "gpu.smi", "warn", "crashes", "CUDA itself works")

    def test_broken_nvidia_smi_is_never_ok(self):
        for script in ("#!/bin/sh\n", "#!/bin/sh\necho 'a, b, c'\n", "\0garbage",
                       "#!/bin/sh\nprintf '\\033[2J\\377'; exit 9\n"):
            with self.subTest(script):
                self.distro.write(f"{WSL_LIB}/nvidia-smi", script, 0o755)
                report = self.distro_status()
                self.finds(report, "gpu.smi", "warn")
                self.finds(report, "gpu.version", "ok")
                self.assertNotIn("\x1b", self.pc.in_distro("--verbose").text)

    def test_truncated_libcuda(self):
        self.distro.write(f"{WSL_LIB}/libcuda.so.1", b"\x7fELF")
        self.finds(self.status(), "gpu.cuda", "fail", "unusable")

    def test_driver_that_prints(self):
        self.pc.gpu(fault="chatty")
        self.finds(self.status(), "gpu.cuda", "ok")

    def test_four_gpus_and_the_way_round(self):
        self.pc.gpu(cards=[RTX_4070] * 4, fault="too-many")
        command = self.finds(self.status(), "gpu.cuda", "fail", "four or more")["commands"][0]
        self.distro.append("/home/me/.bashrc", command["command"] + "\n")
        self.finds(self.status(), "gpu.cuda", "ok", "3 x")

    def test_wsl1(self):
        self.distro.version = 1
        self.distro.write("/proc/sys/kernel/osrelease", "4.4.0-19041-Microsoft\n")
        self.distro.remove("/dev/dxg", "/usr/lib/wsl")
        for report in self.status(), self.distro_status(), self.status("--local"):
            self.finds(report, "distro.wsl2", "fail", "--set-version Ubuntu 2")
            self.assertEqual(self.failures(report), ["distro.wsl2"])

    def test_plain_linux_and_containers(self):
        self.distro.remove("/run/WSL")
        self.distro.write("/.dockerenv", "")
        self.distro.toolkit("12.6")
        report = self.distro_status(env={"LD_LIBRARY_PATH": WSL_LIB})
        self.assertEqual(
            self.alarms(report, ("ok", "warn", "fail")),
            ["gpu.smi", "gpu.cuda", "gpu.shadowing", "toolkit.installed", "toolkit.path",
             "toolkit.driver", "toolkit.gpu", "toolkit.compiler", "recovery.profile"])
        self.assertEqual((report["verdict"], self.pc.interop_calls), ("ok", []))
        self.distro.remove("/etc/ld.so.cache")
        self.finds(self.distro_status(), "gpu.cuda", "fail", "not there")


class MemoryAndSwap(PCTest):
    def test_restart_pending_names_what_would_stop(self):
        self.pc.add_distro("docker-desktop")
        self.pc.wslconfig("[wsl2]\nmemory=4GB\nswap=2GB\n", edited_since_boot=True)
        self.finds(self.distro_status(), "memory.applied", "warn", "changed after WSL started",
                   "wsl --shutdown", "docker-desktop")

    def test_kills_from_the_kernel_log(self):
        self.distro.write("/proc/vmstat", "oom_kill 1\n")
        self.finds(self.status(), "memory.applied", "warn", "ran out of memory")
        self.distro.write("/dev/kmsg", "3,9,3000000000,-;Out of memory: Killed process 7 (cicc)\n")
        self.finds(self.status(), "memory.applied", "warn", "cicc", "MAX_JOBS")

    def test_garbled_proc_files_are_never_ok(self):
        for name in ("meminfo", "swaps", "uptime", "vmstat"):
            self.distro.write(f"/proc/{name}", b"\xff\0MemTo")
        report = self.status()
        for check in ("memory.applied", "swap.active", "swap.persistent"):
            self.finds(report, check, "skip")

    def test_swap_of_a_vm_that_has_just_started(self):
        self.distro.memory(8 * GIB)
        self.distro.write("/proc/uptime", "0.80 1.00\n")
        self.finds(self.status(), "swap.active", "skip", "just started")

    def test_hand_made_swap_and_what_brings_it_back(self):
        self.distro.memory(8 * GIB, WSL_SWAP, ("/swapfile", "file", 4 * GIB))
        self.distro.write("/etc/fstab", "/swapfile none swap sw 0 0\n")
        self.finds(self.status(), "swap.persistent", "warn", "fstab", "config set swap=6GB")
        self.distro.write("/etc/systemd/system/multi-user.target.wants/swap.service",
                          "[Service]\nExecStart=/sbin/swapon -a\n")
        self.finds(self.status(), "swap.persistent", "ok")
        self.distro.write("/etc/wsl.conf", "[boot]\ncommand=/opt/boot.sh\n")
        self.distro.write("/opt/boot.sh", "# swapon /swapfile\n")
        self.finds(self.status(), "swap.persistent", "warn")
        self.distro.write("/opt/boot.sh", "swapon /swapfile\n")
        self.finds(self.status(), "swap.persistent", "ok")

    def test_swap_file_left_idle_by_a_restart(self):
        self.pc.wslconfig("[wsl2]\nmemory=8GB\n")
        self.distro.write("/swap/swapfile", b"\0" * 4096)
        self.finds(self.status(), "swap.persistent", "warn", "/swap/swapfile")


class Toolkits(PCTest):
    def test_the_offered_command_puts_nvcc_on_path(self):
        self.distro.write("/home/me/cuda it's/bin/nvcc", "", 0o755)
        self.distro.write("/home/me/cuda it's/version.txt", "CUDA Version 10.2.89\n")
        self.follow_advice(self.finds(self.status(), "toolkit.path", "warn"))
        report = self.status()
        self.finds(report, "toolkit.path", "ok")
        self.finds(report, "toolkit.installed", "ok", "CUDA 10.2")

    def test_version_from_the_header(self):
        self.distro.write("/usr/bin/nvcc", "", 0o755)
        self.distro.write("/usr/include/cuda.h", "#define CUDA_VERSION 11050\n")
        self.finds(self.status(), "toolkit.installed", "ok", "CUDA 11.5 in /usr")

    def test_library_path_names_another_toolkit(self):
        other = self.distro.toolkit("11.4", on_path=False)
        self.distro.toolkit("11.1")
        self.distro.append("/home/me/.bashrc", f"export LD_LIBRARY_PATH={other}/lib64\n")
        self.finds(self.status(), "toolkit.path", "warn", "11.1", "11.4")

    def test_link_to_nvcc(self):
        root = self.distro.toolkit("12.6", on_path=False)
        self.distro.link("/usr/local/bin/nvcc", f"{root}/bin/nvcc")
        self.finds(self.status(), "toolkit.path", "warn", "is a link")
