"""The other packages and `cmake --install`: each, away from the checkout, gives a status."""

import hashlib
import os
import re
import shutil
import sys
import unittest

from .packages import (SOURCE, PackageTest, built, cmake_setting, files_below, package, run,
                       scratch, version)

EXTRAS = ("man/man1/wslcuda.1", "bash-completion/completions/wslcuda",
          "zsh/site-functions/_wslcuda", "fish/vendor_completions.d/wslcuda.fish",
          "wslcuda/wslcuda-completion.ps1", "doc/wslcuda/docs/commands.md")


class Installed(PackageTest):
    def works_below(self, prefix):
        for name in EXTRAS:
            self.assertTrue(self.distro.path(f"{prefix}/share/{name}").is_file(), name)
        self.assertFalse(self.distro.path(f"{prefix}/share/doc/wslcuda/docs/testing.md").exists())
        self.has_licences(self.distro.path(f"{prefix}/share/doc/wslcuda"))
        self.is_combined_status(self.in_terminal_of_distro(f"{prefix}/bin/wslcuda"))

    def in_terminal_of_distro(self, line):
        self.windows.sync(self.pc.distros)
        return self.pc.shell(line)

    def test_package_zip_runs_where_it_is_unpacked(self):
        self.remove_wslcuda()
        downloads = self.windows.profile / "我的 downloads"
        run("unzip", "-q", package("*.zip"), "-d", downloads)
        self.has_licences(downloads / "wslcuda")
        self.is_combined_status(
            self.on_windows(self.windows_path(downloads / "wslcuda/wslcuda.exe")))

    def test_package_tar_runs_from_the_home_folder(self):
        self.distro.path("/home/me/.local").mkdir()
        run("tar", "-xf", package("*.tar.gz"), "--strip-components=1", "-C",
            self.distro.path("/home/me/.local"))
        self.works_below("/home/me/.local")

    def test_package_deb_is_installed_and_removed_by_dpkg(self):
        self.distro.write("/var/lib/dpkg/status", "")
        self.distro.path("/var/lib/dpkg/updates").mkdir()
        # Small images tell dpkg to leave manuals out.
        dpkg = ["dpkg", f"--root={self.distro.root}", "--log=/dev/null", "--path-include=*"]
        run(*dpkg, "--ignore-depends=libc6", "--install", package("*.deb"))
        self.is_combined_status(self.in_terminal_of_distro("wslcuda"))
        self.assertEqual(run(*dpkg, "--verify", "wslcuda"), "")
        share = self.distro.path("/usr/share")
        self.has_licences(share / "doc/wslcuda")
        for name in ("man/man1/wslcuda.1.gz", "zsh/vendor-completions/_wslcuda"):
            self.assertTrue((share / name).is_file(), name)
        run(*dpkg, "--purge", "wslcuda")
        self.assertEqual(list(self.distro.path("/usr").rglob("*wslcuda*")), [])

    def test_package_from_cmake_install_has_both_sides(self):
        run("cmake", "--install", built(), "--prefix", self.distro.path("/opt/my tools"))
        self.distro.path("/opt/my tools").rename(self.distro.path("/opt/moved"))
        self.remove_wslcuda()
        shutil.copytree(self.distro.path("/opt/moved/share/wslcuda/windows"), self.windows.program)
        self.works_below("/opt/moved")
        self.is_combined_status(self.pc.on_windows())

    @unittest.skipUnless((SOURCE / ".git").exists(), "this is not a git checkout")
    def test_package_from_a_clone_by_url(self):
        clone = scratch(self) / "clone"
        settings = clone.with_name("gitconfig")
        settings.write_text("[safe]\ndirectory = *\n")  # the tests run as root
        run("git", "clone", "--depth=1", SOURCE.as_uri(), clone,
            env=os.environ | {"GIT_CONFIG_GLOBAL": str(settings)})
        run("cmake", "-S", clone, "-B", clone / "build", "-G", "Ninja", "-DWSLCUDA_WINDOWS=OFF",
            "-DCMAKE_BUILD_TYPE=Debug", f"-DWSLCUDA_DEPS={cmake_setting('WSLCUDA_DEPS')}")
        run("cmake", "--build", clone / "build")
        run("cmake", "--install", clone / "build", env=os.environ | {"DESTDIR": self.distro.root})
        shutil.rmtree(clone)
        self.works_below("/usr/local")


class Release(unittest.TestCase):
    NEEDS = ("packages",)

    def make(self, umask=0o022, **variables):
        folder = scratch(self)
        linux = built("release") if built("release").exists() else built()
        run(sys.executable, SOURCE / "installer/package.py", built(), linux, folder,
            env=os.environ | variables, umask=umask)
        return folder

    def test_package_sums_cover_every_file(self):
        names = [f"wslcuda-{version()}-linux-x64.tar.gz", f"wslcuda-{version()}-setup.exe",
                 f"wslcuda-{version()}-windows-x64.zip", f"wslcuda_{version()}_amd64.deb"]
        self.assertEqual(sorted(os.listdir(built("tests/dist"))), ["SHA256SUMS", *names])
        self.assertEqual(run("sha256sum", "--check", "SHA256SUMS", cwd=built("tests/dist")),
                         "".join(f"{name}: OK\n" for name in names))

    def test_package_is_the_same_each_time_and_names_its_publisher(self):
        given = {"SOURCE_DATE_EPOCH": "1700000000", "WSLCUDA_MAINTAINER": "Team <t@example.org>",
                 "WSLCUDA_RELEASE_URL": "https://example.org/a b#c/"}
        folder = self.make(**given)
        self.assertEqual(files_below(self.make(0o077, **given, TZ="CST-8")),
                         files_below(folder))
        [deb], [setup] = folder.glob("dist/*.deb"), folder.glob("dist/*.exe")
        self.assertEqual(run("dpkg-deb", "--field", deb, "Maintainer"), "Team <t@example.org>\n")
        manifests = {path.name: dict(re.findall(r"^[ -]*(\w+): (.*)$", path.read_text(), re.M))
                     for path in folder.glob("winget/*")}
        self.assertEqual([fields["PackageVersion"] for fields in manifests.values()],
                         [f'"{version()}"'] * 3)
        installer = manifests["wslcuda.wslcuda.installer.yaml"]
        self.assertEqual(installer["InstallerUrl"], f'"https://example.org/a b#c/{setup.name}"')
        self.assertEqual(installer["InstallerSha256"].strip('"').lower(),
                         hashlib.sha256(setup.read_bytes()).hexdigest())

    def test_package_address_comes_from_the_remote_without_its_password(self):
        script = "import release, sys; print(release.address_of(sys.argv[1], '1.2.3'))"
        known = "https://github.com/owner/name/releases/download/v1.2.3\n"
        for remote, address in [("git@github.com:owner/name.git", known),
                                ("https://me:secret@github.com/owner/name", known),
                                ("https://example.org/github.com/a/b", "https://release.invalid\n"),
                                ("", "https://release.invalid\n")]:
            self.assertEqual(run(sys.executable, "-c", script, remote, cwd=SOURCE / "installer"),
                             address)
