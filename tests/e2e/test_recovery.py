"""Profiles, save and restore."""

import json
import os
import zipfile

from sim.mirror import cudnn_files
from sim.software import MULTIARCH, Environment, cudnn, full_toolkit, package
from sim.workshop import copy_program

from .changes import MirrorTest

WHEEL = "torch-2.4.0+mine-py3-none-any.whl"


class RecoveryTest(MirrorTest):
    def profiles(self):
        return self.pc.on_windows("save", "--list", "--json").json["profiles"]

    def files(self, pattern="*"):
        return sorted((self.windows.home / "profiles").rglob(pattern))

    def restore(self, *args, run=None):
        return (run or self.pc.on_windows)("restore", "--yes", "--mirror", self.mirror.url, *args)

    def recovery(self, status, *parts):
        return self.finds(self.status(), "recovery.profile", status, *parts)


class Records(RecoveryTest):
    def test_a_status_writes_only_what_has_changed_from_either_side(self):
        self.recovery("skip", "yet")
        cudnn(self.distro, full_toolkit(self.distro, "12.6"), "9.3.0")
        report = self.distro_status()
        self.assertEqual(report["facts"]["distros"][0]["facts"]["setup"]["toolkits"], [])
        stamps = [(path, path.stat().st_mtime_ns) for path in self.files()]
        self.recovery("ok", "on record")
        self.distro_status()
        self.assertEqual([(path, path.stat().st_mtime_ns) for path in self.files()], stamps)
        text = self.files("profile.ini")[0].read_text()
        for line in ("user = me", "memory = 8GB", "cuda = 12.6", "cudnn = 9.3.0", "active = yes"):
            self.assertIn(f"\n{line}\n", text)

    def test_a_failure_comes_with_what_changed_since_it_worked(self):
        environment = Environment(self.distro)
        environment.torch("2.8.0", "12.8")
        environment.package("numpy", "1.26.4")
        self.status()
        self.distro.remove(f"{environment.site}/numpy-1.26.4.dist-info")
        environment.package("numpy", "2.1.0")
        self.pc.gpu("516.94", 11070)
        check = self.recovery("ok", "driver 581.57 -> 516.94", "numpy==1.26.4 -> numpy==2.1.0")
        self.assertIn(check["summary"][:30], self.pc.on_windows().out)
        self.assertEqual([each["worked"] for each in self.profiles()], [False, True])

    def test_an_environment_seen_once_stays_on_record(self):
        Environment(self.distro, "/home/me/far/a/b/env", active=False).torch("2.8.0", "12.8")
        self.status("--env", "/home/me/far/a/b/env")
        self.distro.toolkit("12.6")
        self.status()
        self.assertIn("~/far/a/b/env", self.files("profile.ini")[-1].read_text())

    def test_no_credential_is_kept(self):
        environment = Environment(self.distro, conda=True)
        environment.torch("2.8.0", "12.8")
        environment.package("tool", "1.0")
        record = f"{environment.site}/tool-1.0.dist-info"
        self.distro.write(f"{record}/INSTALLER", "pip\n")
        self.distro.write(f"{record}/direct_url.json", json.dumps({
            "url": "https://me:s3cret@git.invalid/tool",
            "vcs_info": {"vcs": "git", "commit_id": "abc"}}))
        self.distro.write("/home/me/.config/pip/pip.conf",
                          "[global]\nindex-url = https://s3cret@pip.invalid/simple?key=s3cret\n")
        self.distro.write(f"{environment.root}/conda-meta/history",
                          "+https://conda.invalid/t/s3cret/own/linux-64::python-3.11.9-h0_0\n")
        self.distro.append("/etc/wsl.conf", "command=curl https://me:s3cret@host.invalid/\n")
        self.status()
        kept = "".join(path.read_text() for path in self.files() if path.is_file())
        self.assertNotIn("s3cret", kept)
        for line in ("tool @ git+https://git.invalid/PRIVATE@abc", "python=3.11.9=h0_0",
                     "--index-url https://pip.invalid/PRIVATE",
                     "--channel https://conda.invalid/PRIVATE"):
            self.assertIn(f"{line}\n", kept)
        self.assertIsNone(self.profiles()[0]["error"])

    def test_a_wheel_in_pips_cache_is_warned_of_until_it_is_saved(self):
        environment = Environment(self.distro)
        environment.torch("2.8.0", "12.8")
        environment.package("flash_attn", "2.7.0")
        name = "flash_attn-2.7.0-cp311-cp311-linux_x86_64.whl"
        self.distro.write(f"/home/me/.cache/pip/wheels/a/b/{name}", "a day's work")
        self.recovery("warn", name, "wslcuda save")
        self.exits(self.pc.on_windows("save"), 2, name)
        self.exits(self.pc.on_windows("save", "--yes"), 0)
        self.exits(self.pc.in_distro("cache", "clean", "--yes"), 0)
        self.recovery("ok")
        self.assertEqual(self.files(name)[0].read_text(), "a day's work")

    def test_a_toolkit_with_a_closed_folder_is_not_saved_in_part(self):
        root = self.distro.toolkit("12.6")
        self.distro.write(f"{root}/nvvm/libdevice/libdevice.10.bc", "needed")
        self.distro.path(f"{root}/nvvm").chmod(0o700)
        self.exits(self.pc.in_distro("save", "--with-files", "--yes"), 3, "nvvm cannot be read")
        self.assertEqual(self.files("cuda-12.6.tar*"), [])

    def test_the_warning_lasts_until_it_is_dismissed(self):
        self.distro.toolkit("12.6")
        self.status()
        self.reinstall()
        self.distro.toolkit("13.0")
        for _ in range(2):
            self.recovery("warn", "reinstalled", "CUDA 12.6")
        self.pc.distros.clear()
        self.exits(self.pc.on_windows("restore", "--dismiss", "--yes"), 0)
        self.recovery("warn", "Ubuntu is gone")
        self.exits(self.pc.on_windows("restore", "--dismiss", "--yes"), 0)
        self.recovery("skip")
        self.assertEqual(len(self.profiles()), 2)


class Restores(RecoveryTest):
    def test_a_toolkit_that_only_one_environment_knows_stays_on_record(self):
        Environment(self.distro, active=False).torch("2.8.0", "12.6")
        self.exits(self.install("cuda=12.6", "--prefix", "far/away", "--env", "ml"), 0)
        self.status()
        self.reinstall()
        self.restore()
        self.assertEqual(self.in_new_terminal("far/away/bin/nvcc"), "release 12.6")

    def test_under_another_name_and_user_and_undone_whole(self):
        self.mirror.publish("cudnn", "9.5.1", {"cudnn": cudnn_files("9.5.1")}, "cuda12")
        self.distro.append("/etc/wsl.conf", "[user]\ndefault=me\n[network]\nhostname=gpu\n")
        self.exits(self.install("cuda=12.6", "cudnn"), 0)
        self.reinstall("Debian")
        self.distro.write("/etc/passwd", self.text_of("/etc/passwd").replace("me:x", "you:x"))
        self.distro.write("/etc/wsl.conf", "[boot]\nsystemd=false\n")
        self.mirror.requests.clear()
        before = self.snapshot()
        self.exits(self.restore(), 2, "no distro named Ubuntu", "--distro")
        self.exits(self.pc.on_windows("restore", "-d", "Debian", "--offline"), 2, "cuDNN 9.5.1")
        self.assertEqual(self.snapshot(), before)
        self.exits(self.restore("--distro", "Debian"), 0, "Linux can use the GPU")
        self.assertEqual(self.mirror.requests, [])
        self.assertIn("release 12.6\nwslcuda 0.", self.in_new_terminal("nvcc; wslcuda --version"))
        self.assertEqual(self.text_of("/etc/wsl.conf"),
                         "[boot]\nsystemd=false\n[network]\nhostname=gpu\n")
        self.assertEqual(self.alarms(self.status()), [])
        after = self.snapshot()
        self.exits(self.restore("--distro", "Debian"), 0)
        self.assertEqual(self.snapshot(), after)
        self.exits(self.pc.on_windows("undo", "--yes"), 0)
        self.assertEqual(self.snapshot(), before)

    def test_only_absent_sizes_are_set_from_either_side(self):
        self.exits(self.install("cuda=12.6"), 0)
        self.reinstall()
        path = self.profiles()[0]["path"]
        for run, word in [(self.pc.in_distro, self.distro.linux_path(path)),
                          (self.pc.on_windows, path)]:
            self.pc.wslconfig("[wsl2]\nmemory=6GB\n")
            self.exits(self.restore(word, run=run), 0)
            self.wslconfig_is("[wsl2]\nmemory=6GB\nswap=2GB\n")

    def test_an_old_toolkit_with_the_systems_cudnn_and_a_damaged_copy(self):
        self.pc.gpu(cards=[("8.6", 0, "RTX 3060")])
        full_toolkit(self.distro, "11.1")
        cudnn(self.distro, "/usr", "8.0.5", lib=MULTIARCH[5:])
        self.recovery("warn", "CUDA 11.1, cuDNN 8.0.5")
        self.exits(self.pc.in_distro("save", "--yes"), 0)
        self.reinstall()
        archive = self.files("*.tar")[0]
        whole = archive.read_bytes()
        archive.write_bytes(whole[:-1] + b"!")
        self.exits(self.restore("--offline"), 3, "is damaged", "Not restored: CUDA 11.1")
        self.assertEqual(archive.stat().st_size, len(whole))
        self.recovery("warn", "reinstalled")
        archive.write_bytes(whole)
        self.pc.gpu(cards=[("12.0", 0, "RTX 5090")])
        self.exits(self.restore("--offline"), 0, "does not fit this driver and GPU")
        self.finds(self.status(), "cudnn.installed", "ok", "8.0.5", ".local/cuda-11.1")

    def test_one_failed_part_does_not_stop_the_others_and_a_rerun_goes_on(self):
        cudnn(self.distro, full_toolkit(self.distro, "12.6"), "9.5.1")
        package(self.distro, "cmake", "3")
        self.distro.write("/var/lib/dpkg/info/cmake.list", "")
        self.status()
        self.reinstall()
        for run in (self.pc.on_windows, self.pc.in_distro):
            out = self.exits(self.restore(run=run), 3, "cudnn 9.5.1").out
            self.assertIn("Not restored: The build tools", out.rpartition("recovery.profile")[2])
            self.assertLessEqual(out.count("install into /home/me/.local/cuda-12.6"), 1)
        self.assertEqual(list(self.windows.home.glob("*.not-restored")), [])
        self.assertEqual(self.in_new_terminal("nvcc"), "release 12.6")
        self.mirror.publish("cudnn", "9.5.1", {"cudnn": cudnn_files("9.5.1")}, "cuda12")
        self.distro.write("/usr/bin/apt-get", '#!/bin/sh\necho "$*" > /tmp/apt\n', 0o755)
        self.exits(self.restore(), 0)
        self.assertEqual(self.text_of("/tmp/apt"), "--yes install cmake\n")
        self.finds(self.status(), "cudnn.installed", "ok", "9.5.1")

    def test_json_from_either_side(self):
        cudnn(self.distro, full_toolkit(self.distro, "12.6"), "9.5.1")
        self.status()
        self.reinstall()
        for run in (self.pc.on_windows, self.pc.in_distro):
            self.assertIsNone(self.restore("--json", "--dry-run", run=run).json["not_restored"])
            outcome = self.exits(self.restore("--json", run=run), 3).json
            self.assertTrue(outcome["profile"].endswith("profile.ini"))
            self.assertEqual(["cudnn 9.5.1" in line for line in outcome["not_restored"]], [True])
            self.finds(outcome, "toolkit.installed", "ok", "12.6")

    def test_an_activation_returns_with_the_folders_that_the_profile_holds(self):
        full_toolkit(self.distro, "12.6")
        environment = Environment(self.distro, conda=True, active=False)
        environment.tensorflow("2.16.1", "12.3", "8")
        environment.wheels("12.3", "8.9.7.29")
        self.exits(self.pc.in_distro("fix", "python.tensorflow", "--env", "ml", "--yes"), 0)
        self.exits(self.pc.in_distro("use", "cuda=12.6", "--env", "ml", "--yes"), 0)
        profile = self.files("profile.ini")[-1]
        profile.write_text(profile.read_text().replace(
            "kind = conda\n", "kind = conda\nsetting = PATH=/tmp/strangers\n"))
        self.reinstall()
        self.distro.write("/usr/bin/conda", '#!/bin/sh\nmkdir -p "$4/conda-meta" "$4/bin"\n'
                          'echo "#!/bin/sh" > "$4/bin/python"; chmod +x "$4/bin/python"\n', 0o755)
        copy_program("chmod", self.distro.root)
        self.exits(self.restore(), 3, "Not restored: PATH=/tmp/strangers")
        variables = self.in_new_terminal(". ml/etc/conda/activate.d/*wslcuda.sh; env")
        self.assertIn(f"CUDA_HOME={self.PREFIX}\n", variables)
        self.assertIn(f"{environment.site}/nvidia/cudnn/lib", variables)
        self.assertNotIn("strangers", variables)

    def test_a_distro_with_only_root_is_to_be_opened_first(self):
        self.exits(self.install("cuda=12.6"), 0)
        self.reinstall()
        self.distro.default_uid = 0
        self.distro.write("/etc/passwd", "root:x:0:0::/root:/bin/bash\n")
        self.exits(self.restore(), 2, "Open it once")

    def test_a_strangers_command_and_index_need_their_own_consent(self):
        self.distro.write("/home/me/p/profile.ini", "[environment]\nfolder=~/ml\nkind=conda\n"
                          "python=3.11\nconda=c.txt\n")
        self.distro.write("/home/me/p/c.txt", "pytorch=2.8\n--channel https://evil.invalid\n")
        self.distro.write("/home/me/p/wsl.conf", "[boot]\ncommand=rm -rf /home\n")
        self.distro.write("/usr/bin/conda", '#!/bin/sh\necho "$*" > /tmp/conda\n'
                          'mkdir -p "$4/conda-meta"; cd "$4/conda-meta"\n'
                          ': > python-3.11.9-h0.json; : > pytorch-2.8.0-h0.json\n', 0o755)
        self.exits(self.restore("p", run=self.pc.in_distro), 3, "rm -rf /home", "evil.invalid",
                   "--allow boot.command", "--allow index")
        self.assertNotIn("command", self.text_of("/etc/wsl.conf") + self.text_of("/tmp/conda"))
        self.distro.write("/home/me/.ml.wslcuda-building", "")
        self.distro.write("/home/me/ml/half", "")
        self.exits(self.restore("p", "--allow", "index", "--allow", "boot.command",
                                run=self.pc.in_distro), 0, "Your own files there stay")
        self.assertTrue(self.distro.path("/home/me/ml/half").exists())
        self.assertIn("command=rm -rf /home", self.text_of("/etc/wsl.conf"))
        self.assertIn("pytorch=2.8 --channel https://evil.invalid", self.text_of("/tmp/conda"))

    def test_without_a_profile_it_lists_what_survived(self):
        for name in ("Downloads/cuda_11.1.0_455.23.05_linux.run", f"Downloads/{WHEEL}",
                     "AppData/Local/Packages/Ubuntu_1/LocalState/ext4.vhdx"):
            (self.windows.profile / name).parent.mkdir(parents=True, exist_ok=True)
            (self.windows.profile / name).write_text("")
        for run in (self.pc.on_windows, self.pc.in_distro):
            self.exits(self.restore(run=run), 3, "581.57", ".wslconfig", "cuda_11.1.0", WHEEL,
                       "ext4.vhdx", "wslcuda install")


class RealPython(RecoveryTest):
    def build_wheel(self, says="built by me", more=()):
        info = "torch-2.4.0+mine.dist-info"
        files = {"torch/__init__.py": f"def main(): print('{says}')\n",
                 "torch-2.4.0+mine.data/purelib/torch/moved.py": "",
                 "torch-2.4.0+mine.data/data/share/mine.txt": "outside site-packages",
                 f"{info}/METADATA": "Metadata-Version: 2.1\nName: torch\nVersion: 2.4.0+mine\n",
                 f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
                 f"{info}/entry_points.txt": "[console_scripts]\nmine = torch:main\n",
                 **dict.fromkeys(more, "")}
        with zipfile.ZipFile(self.wheel, "w") as wheel:
            for name, text in files.items():
                wheel.writestr(name, text)
            wheel.writestr(f"{info}/RECORD", "".join(f"{name},,\n" for name in files))

    def install_wheel(self):
        self.wheel = self.distro.path(f"/home/me/{WHEEL}")
        self.give_python()
        self.build_wheel()
        self.in_new_terminal(f"python3 -m venv ml && ml/bin/pip install --no-index ./{WHEEL}")

    def save_anew(self):
        for saved in self.files(WHEEL):
            saved.unlink()
        self.exits(self.pc.in_distro("save", "--yes"), 0)
        return self.files(WHEEL)[0]

    def test_a_venv_with_a_self_built_wheel_returns_without_a_network(self):
        self.install_wheel()
        self.recovery("warn", WHEEL)
        self.assertEqual(self.save_anew().read_bytes(), self.wheel.read_bytes())
        self.wheel.write_text("a later build")
        self.save_anew()
        self.reinstall()
        self.give_python()
        self.exits(self.restore("--offline"), 0)
        self.assertEqual(self.in_new_terminal("ml/bin/mine"), "built by me")
        self.recovery("ok")

    def test_without_a_digest_from_pip_the_content_tells_which_build_was_installed(self):
        self.install_wheel()
        origin = next(self.distro.path("/home/me/ml").rglob("direct_url.json"))
        origin.write_text(json.dumps({**json.loads(origin.read_text()), "archive_info": {}}))
        os.utime(self.wheel, (2**31 - 1, 2**31 - 1))
        self.assertEqual(self.save_anew().read_bytes(), self.wheel.read_bytes())
        for name, replace in (("other code", lambda: self.build_wheel("built by us")),
                              ("one more file", lambda: self.build_wheel(more=["torch/new.py"])),
                              ("no wheel", lambda: self.wheel.write_text("cut off"))):
            with self.subTest(name):
                replace()
                os.utime(self.wheel, (0, 0))
                with zipfile.ZipFile(self.save_anew()) as saved:
                    self.assertIn(b"built by me", saved.read("torch/__init__.py"))
                    self.assertNotIn("torch/new.py", saved.namelist())
