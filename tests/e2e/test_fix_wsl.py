"""The repairs that run wsl.exe, and those of Docker and apt's sources."""

from sim.software import package

from .test_fix import FixTest

NO_DISK = "Wsl/Service/CreateInstance/CreateVm/MountVhd/HCS/ERROR_FILE_NOT_FOUND"
LOGGER = '#!/bin/sh\necho "${0##*/} $*" >> /tmp/tools.log\n'


class WslRepairs(FixTest):
    def changing_calls(self):
        return [call for call in self.pc.wsl_calls if call[0] not in ("--list", "--distribution")]

    def test_wsl_is_updated_only_after_a_copy_of_the_disk(self):
        (self.windows.c / "Program Files/WSL/system.vhd").unlink()
        self.distro.start_error, self.distro.running = NO_DISK, False
        check = self.finds(self.status(), "host.wsl", "fail", "Do not reinstall")
        self.assertEqual(check["repair"], "wslcuda fix host.wsl --restart")
        for words, code in [("-y --restart", 0), ("host.wsl -y", 1), ("host.wsl --restart", 2)]:
            self.exits(self.pc.on_windows("fix", *words.split()), code)
        self.assertEqual(self.changing_calls() + list(self.windows.profile.glob("*.vhdx*")), [])
        # This wsl.exe does not do what it is told, here and below.
        for said in ("is copied to", "has its copy in"):
            self.exits(self.pc.on_windows("fix", "host.wsl", "--restart", "--yes"), 1, said)
        copy, = self.windows.profile.glob("*.vhdx*")
        self.assertEqual(copy.read_bytes(), self.distro.disk.read_bytes())
        self.assertEqual(self.changing_calls(), [["--update"]] * 2)

    def test_without_room_for_the_copy_wsl_stays_as_it_is(self):
        (self.windows.c / "Program Files/WSL/system.vhd").unlink()
        self.distro.start_error = NO_DISK
        with self.distro.disk.open("ab") as disk:
            disk.truncate(8 << 40)
        self.exits(self.pc.on_windows("fix", "host.wsl", "--restart", "--yes"), 3, "another drive")
        self.assertEqual(self.changing_calls(), [])

    def test_a_found_disk_is_imported_as_a_copy(self):
        found = self.windows.c / "WSL/my old one/ext4.vhdx"
        found.parent.mkdir(parents=True)
        self.distro.disk.rename(found)
        self.distro.start_error, self.distro.running = NO_DISK, False
        self.finds(self.status(), "host.wsl", "fail", r"C:\WSL\my old one\ext4.vhdx")
        self.exits(self.pc.on_windows("fix", "--yes"), 0)
        self.assertEqual(self.changing_calls(), [])
        self.exits(self.pc.on_windows("fix", "host.wsl", "--yes"), 1, "has not cleared")
        imported, chosen = self.changing_calls()
        self.assertEqual(imported[:2] + imported[3:],
                         ["--import", "Ubuntu-found", r"C:\WSL\my old one\ext4.vhdx", "--vhd"])
        self.assertEqual(chosen, ["--set-default", "Ubuntu-found"])
        self.pc.add_distro("Ubuntu-found")
        self.exits(self.pc.on_windows("fix", "host.wsl", "--yes"), 1, "was imported")
        self.exits(self.pc.on_windows("undo", "--yes"), 0, "never unregisters")
        self.assertEqual(self.changing_calls()[2:], [["--set-default", "Ubuntu"]])
        self.assertEqual(found.read_bytes(), b"vhdxfile")

    def test_wsl1_and_an_old_kernel_are_exported_first(self):
        for kernel, call, end in [("4.19.128-microsoft-standard", ["--update"], 0),
                                  ("4.4.0-19041-Microsoft", ["--set-version", "Ubuntu", "2"], 1)]:
            self.distro.write("/proc/sys/kernel/osrelease", kernel)
            for image, code, expected in [(None, 3, []), (b"tar", end, [call])]:
                self.distro.image = image
                self.pc.wsl_calls.clear()
                self.exits(self.pc.on_windows("fix", "distro.wsl2", "--restart", "--yes"), code)
                self.assertEqual(self.changing_calls()[0][:2], ["--export", "Ubuntu"])
                self.assertEqual(self.changing_calls()[1:2], expected)


class DockerAndApt(FixTest):
    def docker(self, toolkit):
        for name in ("docker", "dockerd", "apt-get", "service"):
            self.distro.write(f"/usr/bin/{name}", LOGGER, 0o755)
        if toolkit:
            package(self.distro, "nvidia-container-toolkit", toolkit)

    def test_the_container_toolkit_is_installed_only_when_named(self):
        self.docker(None)
        package(self.distro, "nvidia-container-toolkit", "1.17.0-1")
        self.distro.path("/var/lib/dpkg/status").rename(self.distro.path("/after"))
        self.distro.append("/usr/bin/apt-get", "cp /usr/bin/service /usr/bin/nvidia-ctk\n"
                           "cp /after /var/lib/dpkg/status\n")
        self.distro.path("/usr/bin/apt-get").chmod(0o755)
        self.exits(self.pc.in_distro("fix", "--yes"), 0)
        self.assertEqual(self.text_of("/tmp/tools.log"), "")
        self.exits(self.pc.in_distro("fix", "docker.gpu", "--yes"), 0, "running containers")
        self.assertEqual(self.text_of("/tmp/tools.log").splitlines(), [
            "apt-get update", "apt-get --yes install nvidia-container-toolkit",
            "nvidia-ctk runtime configure --runtime=docker", "service docker restart"])

    def test_no_cgroups(self):
        self.docker("1.17.0-1")
        self.distro.write("/etc/nvidia-container-runtime/config.toml", "[a]\nno-cgroups = true\n")
        self.round_trip("docker.gpu", named=True)

    def test_a_stale_cdi_file(self):
        self.docker("1.17.0-1")
        self.distro.write("/usr/bin/nvidia-ctk", '#!/bin/sh\necho new > "${3#*=}"\n', 0o755)
        self.distro.write("/etc/cdi/nvidia.yaml", "- hostPath: /usr/lib/wsl/drivers/nv_old/a.so\n")
        self.round_trip("docker.gpu")

    def test_a_source_that_apt_rejects(self):
        self.distro.toolkit("12.6")
        self.distro.write("/etc/apt/sources.list.d/cuda.list",
                          "deb https://example.invalid/compute/cuda/repos/wsl-ubuntu/x86_64/ /\n")
        self.distro.write("/etc/apt/trusted.gpg", bytes.fromhex("0910F60F4B3D7FA2AF80"))
        self.round_trip("toolkit.installed", named=True)
