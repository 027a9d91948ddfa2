"""Each repair: it clears its finding, does nothing the second time, and can be taken back."""

from sim import software
from sim.distro import GIB
from sim.software import MULTIARCH, Environment, cudnn, full_toolkit, package

from .changes import BASHRC, ChangeTest, MirrorTest

APT = """#!/bin/sh
case "$*" in
*simulate*compute*) echo "Remv libnvidia-compute-535 [535]"; echo "Remv ALSO [1]";;
*simulate*) echo "Remv nvidia-utils-535 [535]";;
*) echo "$*" >> /tmp/apt.log;;
esac
"""


class FixTest(ChangeTest):
    def state(self):
        config = self.windows.wslconfig
        return self.snapshot(), config.exists() and config.read_bytes()

    def round_trip(self, check_id, named=False, run=None, then=lambda: None):
        run = run or self.pc.in_distro
        words = ["fix", check_id] if named else ["fix"]
        before = self.state()
        self.assertIn(check_id, self.alarms(self.status()))
        self.exits(run(*words, "--dry-run"), 0)
        self.exits(run(*words), 2, "--yes")
        if named:
            self.exits(run("fix", "--yes"), 0)
        self.assertEqual(self.state(), before)
        self.exits(run(*words, "--yes"), 0, "Checked again")
        self.assertNotIn(check_id, self.alarms(self.status()))
        then()
        after = self.state()
        self.exits(run(*words, "--yes"), 0)
        self.assertEqual(self.state(), after)
        self.exits(run("undo", "--yes"), 0)
        self.assertEqual(self.state(), before)


class Configs(FixTest):
    def test_a_wslconfig_that_wsl_ignores(self):
        for run, content in [(self.pc.on_windows, "# mine\r\nmemory=8GB\r\n"),
                             (self.pc.in_distro, "[wsl2]\nmemory=8 gb\n"),
                             (self.pc.on_windows, "memory=8GB\n".encode("utf-16"))]:
            with self.subTest(content):
                self.pc.wslconfig(content)
                self.round_trip("host.wslconfig", run=run, then=lambda: self.assertIn(
                    b"memory=8GB", self.windows.wslconfig.read_bytes()))

    def test_a_misnamed_file_is_copied_and_stays(self):
        misnamed = self.windows.wslconfig.rename(self.windows.profile / ".wslconfig.txt")
        self.round_trip("host.wslconfig", then=lambda: self.wslconfig_is(misnamed.read_bytes()))

    def test_a_bare_number_is_guessed_only_when_named(self):
        self.pc.wslconfig("[wsl2]\nmemory=8\n")
        self.exits(self.pc.in_distro("fix", "--yes"), 0)
        self.wslconfig_is("[wsl2]\nmemory=8\n")
        self.exits(self.pc.in_distro("fix", "host.wslconfig", "--yes"), 0, "cannot be taken back")
        self.wslconfig_is("[wsl2]\nmemory=8GB\n")

    def test_mending_never_wakes_a_swap_file_that_is_a_distros_disk(self):
        self.pc.wslconfig("memory=8GB\nswapFile=C:\\\\pc\\\\Ubuntu\\\\ext4.vhdx\n")
        self.exits(self.pc.on_windows("fix", "--yes"), 0)
        self.assertRegex(self.windows.wslconfig.read_text(), r"\[wsl2\]\nmemory=8GB\n# *swapFile")

    def test_hand_made_swap_and_wsl_stops_only_with_restart(self):
        self.distro.write("/swapfile", "kept")
        self.distro.memory(8 * GIB, ("/dev/sdc", "partition", 2 * GIB),
                           ("/swapfile", "file", 8 * GIB))
        self.exits(self.pc.in_distro("fix", "--yes"), 0)
        self.assertIn("swap=10GB", self.windows.wslconfig.read_text())
        self.assertEqual(self.text_of("/swapfile"), "kept")
        self.assertNotIn(["--shutdown"], self.pc.wsl_calls)
        self.exits(self.pc.on_windows("fix", "--yes", "--restart"), 0)
        self.assertIn(["--shutdown"], self.pc.wsl_calls)

    def test_a_byte_order_mark_that_hides_a_boot_command_goes_only_if_named(self):
        text = "[boot]\ncommand=true\n"
        self.distro.write("/etc/wsl.conf", f"\ufeff\ufeff{text}")
        self.round_trip("distro.conf", named=True,
                        then=lambda: self.assertEqual(self.text_of("/etc/wsl.conf"), text))

    def test_the_default_user(self):
        self.distro.default_uid = 0
        self.distro.write("/etc/wsl.conf", "[boot]\nsystemd=true\n")
        self.round_trip("distro.conf", named=True, then=lambda: self.assertEqual(
            self.text_of("/etc/wsl.conf"), "[boot]\nsystemd=true\n[user]\ndefault=me\n"))

    def test_the_interop_handler_unless_interop_was_turned_off(self):
        self.distro.remove("/proc/sys/fs/binfmt_misc/WSLInterop")
        self.distro.write("/usr/bin/systemctl", '#!/bin/sh\necho "$*" > /tmp/systemctl\n', 0o755)
        self.exits(self.pc.in_distro("fix", "distro.conf", "--yes"), 0)
        self.assertIn(":MZ::/init:", self.text_of("/etc/binfmt.d/WSLInterop.conf"))
        self.assertEqual(self.text_of("/tmp/systemctl"), "restart systemd-binfmt\n")
        self.undo()
        self.distro.append("/etc/wsl.conf", "[interop]\nenabled=false\n")
        self.assertFalse(self.pc.in_distro("fix", "distro.conf", "-y", "--json").json["changed"])

    def test_an_unknown_check_is_refused(self):
        self.exits(self.pc.in_distro("fix", "toolkit.pth"), 2, "toolkit.path")


class Paths(FixTest):
    def test_nvcc_off_path_from_either_side(self):
        self.distro.toolkit("12.6", on_path=False)
        for run in (self.pc.in_distro, self.pc.on_windows):
            self.round_trip("toolkit.path", run=run)
        self.assertEqual(self.text_of("/tmp/sudo.log"), "")

    def test_the_choice_among_toolkits_must_be_named(self):
        for version in ("11.8", "12.6"):
            self.distro.toolkit(version, on_path=False)
        self.round_trip("toolkit.path", named=True)

    def test_stubs_leave_the_line_and_the_rest_stays(self):
        root = full_toolkit(self.distro, "12.6")
        self.distro.append(BASHRC, f'export LD_LIBRARY_PATH="/opt/mine:{root}/lib64/stubs"\n')
        self.round_trip("gpu.shadowing", then=lambda: self.assertEqual(
            self.in_new_terminal("echo $LD_LIBRARY_PATH"), "/opt/mine"))

    def test_stubs_in_a_file_of_roots_must_be_named(self):
        root = full_toolkit(self.distro, "12.6")
        self.distro.write("/etc/profile", f"export LD_LIBRARY_PATH={root}/lib64/stubs\n")
        self.round_trip("gpu.shadowing", named=True)

    def test_nvidia_smi_under_sudo(self):
        before = self.snapshot()
        self.exits(self.pc.in_distro("fix", "gpu.smi", "--yes"), 0)
        self.assertIn("NVIDIA-SMI", self.in_new_terminal("PATH=/usr/local/bin nvidia-smi"))
        self.assertFalse(self.pc.in_distro("fix", "gpu.smi", "--yes", "--json").json["changed"])
        self.undo()
        self.assertEqual(self.snapshot(), before)

    def test_without_sudo_the_cause_is_named(self):
        self.distro.remove("/usr/bin/sudo")
        self.exits(self.pc.in_distro("fix", "gpu.smi", "--yes"), 3, "sudo is not installed")
        self.assertEqual(self.pc.in_distro("undo", "--list", "--json").json["changes"], [])

    def test_an_environment_gets_its_libraries_and_nothing_else_does(self):
        environment = Environment(self.distro)
        environment.tensorflow("2.16.1", "12.3", "8")
        environment.wheels("12.3", "8.9.7.29")
        environment.compiler_wheel()
        visit = 'XLA_FLAGS=-x; . ml/bin/activate; deactivate; echo "$XLA_FLAGS"'
        self.round_trip("python.tensorflow",
                        then=lambda: self.assertEqual(self.in_new_terminal(visit), "-x"))

    def test_no_toolkit_goes_on_the_global_library_path(self):
        cudnn(self.distro, full_toolkit(self.distro, "11.8"), "8.6.0")
        Environment(self.distro, active=False).tensorflow("2.13.1", "11.8", "8")
        self.exits(self.pc.in_distro("fix", "--env", "ml", "--yes"), 0)
        self.finds(self.status("--env", "ml"), "python.tensorflow", "ok")
        self.assertEqual(self.in_new_terminal('echo "<$LD_LIBRARY_PATH>"'), "<>")


class Packages(FixTest):
    def linux_driver(self, dependent):
        self.distro.toolkit("12.6")
        software.linux_driver(self.distro)
        package(self.distro, "nvidia-container-toolkit", "1.17.0-1")
        self.distro.write("/usr/bin/apt-get", APT.replace("ALSO", dependent), 0o755)
        self.distro.write("/usr/bin/ldconfig", "#!/bin/sh\n", 0o755)

    def test_a_linux_driver_goes_only_when_named_and_after_the_simulation(self):
        self.linux_driver("nvidia-utils-535")
        self.exits(self.pc.in_distro("fix", "--yes"), 0)
        self.exits(self.pc.in_distro("fix", "gpu.shadowing"), 2, "simulation removes")
        self.assertEqual(self.text_of("/tmp/apt.log"), "")
        # This apt only says that it removes them.
        self.exits(self.pc.in_distro("fix", "gpu.shadowing", "--yes"), 1, "has not cleared")
        self.undo()
        self.assertEqual([line.split()[-3:] for line in self.text_of("/tmp/apt.log").splitlines()],
                         [[verb, "libnvidia-compute-535", "nvidia-utils-535"]
                          for verb in ("remove", "install")])

    def test_a_driver_that_would_take_the_toolkit_along_is_outranked_instead(self):
        self.linux_driver("nvidia-cuda-toolkit")
        self.exits(self.pc.in_distro("fix", "gpu.shadowing", "--yes"), 1, "stays, because")
        self.assertNotIn("compute", self.text_of("/tmp/apt.log"))
        self.assertNotIn(MULTIARCH, self.in_new_terminal("echo $LD_LIBRARY_PATH"))
        self.assertIn("/usr/lib/wsl/lib", self.in_new_terminal("echo $LD_LIBRARY_PATH"))

    def test_nvcc_gets_an_older_compiler_and_the_system_keeps_its_own(self):
        self.distro.toolkit("12.1")
        self.distro.gcc(12)
        self.distro.gcc(13)
        self.round_trip("toolkit.compiler", named=True, then=lambda: self.assertEqual(
            self.distro.path("/usr/bin/gcc").readlink().name, "gcc-13"))

    def test_a_pin_is_installed_by_pip_and_undo_brings_the_old_version(self):
        environment = Environment(self.distro)
        environment.torch("2.2.0", "12.1", "8.9.2.26")
        environment.package("numpy", "2.1.0")
        numpy = f"{environment.site}/numpy"
        environment.acts(f'echo "$*" >> /tmp/pip.log; mv {numpy}-2.1.0.dist-info '
                         f"{numpy}-1.26.4.dist-info")
        self.distro.link("/usr/lib/wsl/lib/libcuda.so", "libcuda.so.1")
        self.exits(self.pc.in_distro("fix", "--yes"), 0)
        before = self.snapshot()
        self.exits(self.pc.in_distro("fix", "python.torch", "--yes"), 0, "pip install 'numpy<2'")
        self.undo("numpy 2.1.0 returns in place of 1.26.4")
        self.assertEqual(self.text_of("/tmp/pip.log"), "-m pip install numpy<2\n")
        self.assertEqual(self.snapshot(), before)

    def test_undo_says_first_what_it_cannot_take_back(self):
        self.distro.toolkit("12.6")
        self.distro.remove("/usr/bin/g++")
        self.distro.write("/usr/bin/apt-get", f"{APT}cp -P /usr/bin/gcc /usr/bin/g++\n", 0o755)
        self.exits(self.pc.in_distro("fix", "toolkit.compiler", "--yes"), 0, "cannot be taken")
        self.exits(self.pc.in_distro("undo", "--dry-run"), 0, "which apt can remove")


class Installs(MirrorTest):
    def test_a_missing_toolkit_is_installed_only_when_named(self):
        self.pc.gpu("560.94", 12060)
        self.exits(self.pc.in_distro("config", "set", f"wslcuda.mirror={self.mirror.url}", "-y"), 0)
        self.exits(self.pc.in_distro("fix", "--yes"), 0, "wslcuda install cuda")
        self.assertEqual(self.mirror.requests, [])
        self.exits(self.pc.in_distro("fix", "toolkit.installed", "--yes"), 0)
        self.assertEqual(self.alarms(self.status()), [])
