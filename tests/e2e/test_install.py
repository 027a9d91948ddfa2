"""install cuda, cudnn and nccl, and use."""

import hashlib
import io
import shutil
import zipfile

from sim.mirror import LOGIN_PAGE, cudnn_files, nccl_files, pack, toolkit_parts
from sim.software import Environment, full_toolkit
from sim.workshop import copy_program

from .changes import BASHRC, MirrorTest

RUNFILE = """#!/bin/sh
echo "$*" > /tmp/runfile.log
for word; do case $word in --toolkitpath=*) root=${word#*=};; esac; done
mkdir -p "$root/bin" "$root/lib64" "$root/include"
cp /bin/cat "$root/bin/nvcc"
echo "CUDA Version 10.1.243" > "$root/version.txt"
"""


class Toolkits(MirrorTest):
    def test_from_a_fresh_distro_without_root_and_back(self):
        self.mirror.publish("cudnn", "9.5.1", {"cudnn": cudnn_files("9.5.1")}, "cuda12")
        self.mirror.publish("nccl", "2.23.4", {"libnccl": nccl_files("2.23.4")}, "cuda12")
        self.mirror.files["/nccl/redist/"] = b'<a href="redistrib_2.23.4.json">'
        before, words = self.snapshot(), ("cuda=12.6", "cudnn", "nccl")
        self.exits(self.install(*words, "--dry-run"), 0, self.PREFIX)
        self.exits(self.pc.in_distro("install", *words, "--mirror", self.mirror.url), 2, "is free")
        self.assertEqual(self.snapshot(), before)
        self.exits(self.install(*words), 0)
        self.assertEqual(self.in_new_terminal('nvcc; echo "$CUDA_HOME <$LD_LIBRARY_PATH>"'),
                         f"release 12.6\n{self.PREFIX} <>")
        report = self.status()
        self.assertEqual(self.alarms(report), [])
        self.finds(report, "cudnn.installed", "ok", "9.5.1")
        self.finds(report, "nccl.installed", "ok", "2.23.4")
        self.assertEqual((self.mirror.starts_of("driver"), self.text_of("/tmp/sudo.log")), ([], ""))
        installed = self.snapshot()
        self.assertFalse(self.install(*words, "--json").json["changed"])
        self.assertEqual(self.snapshot(), installed)
        self.undo()
        self.assertEqual(self.snapshot(), before)

    def test_the_version_follows_the_framework_else_the_driver_and_gpu(self):
        self.pc.gpu("560.94", 12060)
        self.exits(self.install("cuda", "--dry-run"), 0, "CUDA 12.6 is the newest")
        self.pc.gpu(cards=[("6.1", 0, "GTX 1080")])
        self.exits(self.install("cuda", "--dry-run"), 0, "CUDA 12.9 is the newest")
        self.exits(self.install("cuda=13.0"), 1, "6.1")
        Environment(self.distro).torch("2.4.0", "12.1", "9.1.0.70")
        self.exits(self.install("cuda", "--dry-run"), 0, "CUDA 12.1 goes with PyTorch")

    def test_side_by_side_and_use(self):
        self.mirror.publish("cuda", "11.8.0", toolkit_parts("11.8"))
        environment = Environment(self.distro, active=False)
        self.exits(self.install("cuda=12.6", "--minimal"), 0)
        self.assertFalse(self.has("lib64/libcublas.so.12"))
        self.exits(self.install("cuda=11.8"), 0)
        self.assertEqual(self.in_new_terminal("nvcc"), "release 11.8")
        self.exits(self.pc.in_distro("use", "cuda=12.6", "--yes"), 0)
        self.exits(self.pc.in_distro("use", "cuda=11.8", "--env", environment.root, "--yes"), 0)
        self.assertEqual(self.in_new_terminal("nvcc; . ml/bin/activate; nvcc").split()[1::2],
                         ["12.6", "11.8"])
        self.assertEqual(self.text_of(BASHRC).count("# wslcuda"), 1)
        self.exits(self.pc.in_distro("use", "cuda=12.1", "--yes"), 2, "install cuda=12.1", "11.8")

    def test_system_uses_sudo_for_that_step_alone(self):
        before = self.snapshot()
        self.exits(self.install("cuda=12.6", "--system"), 0)
        self.assertEqual(len(self.text_of("/tmp/sudo.log").splitlines()), 1)
        owners = {path.lstat().st_uid for path in self.distro.path("/usr/local").rglob("*")}
        self.assertEqual(owners, {0})
        self.assertEqual(self.in_new_terminal("command -v nvcc"), "/usr/local/cuda-12.6/bin/nvcc")
        self.undo()
        self.assertEqual(self.snapshot(), before)

    def test_from_windows_and_undone_from_there(self):
        before = self.snapshot()
        self.exits(self.pc.on_windows("install", "cuda=12.6", "-y", "--mirror", self.mirror.url), 0)
        self.assertTrue(self.has("bin/nvcc"))
        self.exits(self.pc.on_windows("undo", "--yes"), 0)
        self.assertEqual(self.snapshot(), before)

    def test_a_folder_of_the_users_is_never_filled(self):
        self.distro.write(f"{self.PREFIX}/thesis.tex", "mine")
        self.exits(self.install("cuda=12.6"), 2, "not empty", "--prefix")
        self.exits(self.install("cuda=12.6", "--prefix", "/opt/cuda"), 2, "--system")

    def test_undo_keeps_what_the_user_put_there_and_says_so_first(self):
        self.exits(self.install("cuda=12.6"), 0)
        self.distro.write(f"{self.PREFIX}/include/mine.h", "mine")
        self.distro.append(f"{self.PREFIX}/include/cuda.h", "patched")
        self.distro.append(BASHRC, "alias later=true\n")
        self.exits(self.pc.in_distro("undo", "--dry-run"), 0, "include/cuda.h", "include/mine.h")
        self.undo()
        left = [path.name for path in self.distro.path(self.PREFIX).rglob("*") if path.is_file()]
        self.assertEqual(sorted(left), ["cuda.h", "mine.h", "vacated"])
        self.assertEqual(self.text_of(BASHRC).splitlines()[1:], ["alias later=true"])
        self.exits(self.install("cuda=12.6"), 0)
        self.assertEqual(self.text_of(f"{self.PREFIX}/include/mine.h"), "mine")
        self.undo()
        self.assertIn("patched", self.text_of(f"{self.PREFIX}/include/cuda.h"))


class AddOns(MirrorTest):
    def test_labels_newer_than_the_data_are_looked_up_but_not_in_a_preview(self):
        self.mirror.publish("cuda", "13.90.2", toolkit_parts("13.90"))
        self.mirror.publish("cudnn", "9.90.3", {"cudnn": cudnn_files("9.90.3")}, "cuda12")
        for product, label in [("cuda", "13.90.2"), ("cudnn", "9.90.3")]:
            self.mirror.files[f"/{product}/redist/"] = f"<a href='redistrib_{label}.json'>".encode()
        self.exits(self.install("cuda=13.90", "--dry-run"), 0, "could not be looked up")
        self.exits(self.pc.in_distro("plan", "cuda=12.6", "cudnn=9.90"), 0, "cuDNN 9.90 is newer")
        self.assertEqual(self.mirror.requests, [])
        self.exits(self.install("cuda=13.90"), 0, "CUDA 13.90.2")
        self.exits(self.install("cuda=12.6.3", "cudnn=9.90"), 0, "cuDNN 9.90.3")

    def test_one_that_fails_costs_only_itself(self):
        self.mirror.publish("cudnn", "9.5.1", {"cudnn": cudnn_files("9.5.1")}, "cuda12")
        self.mirror.faults = {"cudnn-linux": ["flipped"] * 2}
        before = self.snapshot()
        result = self.exits(self.install("cuda=12.6", "cudnn=9.5", "nccl"), 3,
                            "cuDNN is left out", "SHA-256", "NCCL is left out")
        self.assertNotIn("Done", result.text)
        self.assertEqual(self.in_new_terminal("nvcc"), "release 12.6")
        self.exits(self.install("cudnn=9.5"), 3, "Nothing was installed")
        self.exits(self.install("cudnn=9.5", "nccl"), 3, "NCCL is left out")
        self.assertTrue(self.has("lib64/libcudnn.so.9"))
        self.undo()
        self.undo()
        self.assertEqual(self.snapshot(), before)

    def publish_wheel(self, major, version):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as wheel:
            for name, content in (nccl_files(version) | {"__init__.py": ""}).items():
                wheel.writestr(f"nvidia/nccl/{name}", content)
        name = f"nvidia_nccl_cu{major}-{version}-py3-none-manylinux2014_x86_64.whl"
        digest = hashlib.sha256(packed.getvalue()).hexdigest()
        self.mirror.files[f"/files/{name}"] = packed.getvalue()
        self.mirror.files[f"/simple/nvidia-nccl-cu{major}/"] = (
            f'<a href="../../files/{name}#sha256={digest}">'.encode())

    def test_nccl_comes_as_a_wheel_where_the_archives_lack_a_major_or_are_in_doubt(self):
        self.distro.write("/etc/pip.conf", f"[global]\nindex-url = {self.mirror.url}/overridden\n")
        index = {"PIP_INDEX_URL": f"{self.mirror.url}/simple"}
        self.mirror.publish("cuda", "11.8.0", toolkit_parts("11.8"))
        rival = self.mirror.publish("nccl", "2.32.6-cuda13.5", {"nccl": nccl_files("2.32.6")})
        rival["nccl"]["linux-x86_64"]["sha256"] = "0" * 64
        self.mirror.put_manifest("nccl", "2.32.6-cuda12.9", rival)
        self.publish_wheel(11, "2.21.5")
        self.publish_wheel(12, "2.32.3")
        self.mirror.faults = {"cu11-2": ["cut"]}
        for cuda, nccl in [("11.8", "2.21.5"), ("12.6", "2.32.3")]:
            self.exits(self.install(f"cuda={cuda}", "nccl", env=index), 0)
            self.finds(self.distro_status("--local"), "nccl.installed", "ok", nccl)
        self.assertGreater(self.mirror.starts_of("cu11-2")[1], 0)
        self.assertEqual(self.mirror.starts_of("nccl-linux"), [])
        self.assertEqual([self.has("lib64/libnccl.so"), self.has("__init__.py")], [True, False])
        self.undo()
        self.exits(self.install("cuda=12.6", "nccl", "--offline"), 0, "NCCL 2.32.3")


class OwnFiles(MirrorTest):
    def download(self, name, content):
        self.distro.write(f"/home/me/My Downloads/{name}", content)
        return f"My Downloads/{name}"

    def test_a_toolkit_of_roots_gets_cudnn_and_nccl_beside_it(self):
        root = full_toolkit(self.distro, "12.6")
        top = "cudnn-linux-x86_64-9.5.1.17_cuda12-archive"
        files = [self.download(f"{top}.tar.xz", pack(top, cudnn_files("9.5.1"))),
                 self.download("nccl_2.23.4-1+cuda12.6_x86_64.txz",
                               pack("n", nccl_files("2.23.4")))]
        before = self.snapshot()
        self.exits(self.install("--from", files[0], "--from", files[1]), 0, f"{root}, which stays")
        report = self.status()
        self.assertEqual(self.alarms(report), [])
        self.finds(report, "cudnn.installed", "ok", "9.5.1")
        self.finds(report, "nccl.installed", "ok", "2.23.4")
        self.assertEqual((self.mirror.requests, self.text_of("/tmp/sudo.log")), ([], ""))
        self.undo()
        self.assertEqual(self.snapshot(), before)

    def test_another_cudnn_replaces_the_first_until_undo(self):
        for version in ("8.9.7", "9.5.1"):
            self.mirror.publish("cudnn", version, {"cudnn": cudnn_files(version)}, "cuda12")
        self.exits(self.install("cuda=12.6", "cudnn=8.9"), 0)
        before = self.snapshot()
        self.exits(self.install("cudnn=9.5"), 0)
        self.assertEqual([self.has(f"lib64/libcudnn.so.{n}") for n in (8, 9)], [False, True])
        self.undo()
        self.assertEqual(self.snapshot(), before)

    def test_an_old_toolkit_comes_from_its_runfile_with_the_old_cudnn_layout(self):
        self.pc.gpu(cards=[("6.1", 0, "GTX 1080")])
        self.exits(self.install("cuda=10.1"), 2, "cuda_10.1", "--from")
        runfile = self.download("cuda_10.1.243_418.87.00_linux.run", RUNFILE)
        cudnn = self.download("cudnn-10.1-linux-x64-v8.0.5.39.tgz",
                              pack("cuda", cudnn_files("8.0.5", "lib64"), "gz"))
        self.exits(self.install("--from", runfile, "--from", cudnn), 0)
        self.assertIn("--toolkit ", self.text_of("/tmp/runfile.log"))
        self.assertNotIn("--driver", self.text_of("/tmp/runfile.log"))
        self.finds(self.status(), "cudnn.installed", "ok", "8.0.5", "cuda-10.1")

    def test_wrong_files_are_named(self):
        self.exits(self.install("cuda=12.6"), 0)
        for name, content, code, cause in [
                ("cudnn.tar.xz", LOGIN_PAGE, 2, "log in"),
                ("cudnn.zip", b"PK\3\4", 2, "for Windows"),
                ("cudnn.deb", b"!<arch>\n", 2, "apt"),
                ("NVIDIA-Linux-x86_64-560.35.run", RUNFILE, 2, "never installs"),
                ("cudnn-linux-x86_64-8.9.7_cuda11.tar.xz", pack("a", {"b": ""}), 2, "CUDA 11"),
                ("cudnn-cut.tar.xz", pack("a", cudnn_files("9.5.1"))[:400], 3, "unpacked"),
                ("cudnn-other.tar.xz", pack("a", {"b": ""}), 3, "does not hold cudnn")]:
            with self.subTest(name):
                path = self.download(name, content)
                before = self.snapshot()
                self.exits(self.install("--from", path), code, cause)
                self.assertEqual(self.snapshot(), before)


class Shells(MirrorTest):
    def test_one_file_serves_bash_zsh_and_fish_and_a_path_stays_text(self):
        root = "/home/me/it's $(id) `id` \\ \"x\" 王"
        self.distro.write(f"{root}/bin/nvcc", "#!/bin/sh\necho found\n", 0o755)
        for shell, file in [("zsh", ".zshrc"), ("fish", ".config/fish/config.fish")]:
            copy_program(shell, self.distro.root)
            self.distro.write(f"/home/me/{file}", "# no line end")
        shutil.copytree("/usr/share/fish/functions", self.distro.path("/usr/share/fish/functions"))
        shutil.copy("/usr/share/fish/config.fish", self.distro.path("/usr/share/fish"))
        self.exits(self.pc.in_distro("use", f"cuda={root}", "--yes"), 0)
        for shell in ("bash", "zsh", "fish"):
            with self.subTest(shell):
                line = f"env -i HOME=$HOME LANG=C.UTF-8 PATH=/bin {shell} -ic 'nvcc; env'"
                said = self.in_new_terminal(line).splitlines()
                self.assertIn("found", said)
                self.assertIn(f"CUDA_HOME={root}", said)

    def test_a_login_file_that_skips_bashrc_gets_the_line_too(self):
        self.distro.write("/home/me/.bash_profile", "umask 022\n")
        self.exits(self.install("cuda=12.6"), 0)
        self.assertEqual(self.in_new_terminal("nvcc"), "release 12.6")

    def test_a_linked_bashrc_stays_a_link(self):
        self.distro.write("/home/me/dotfiles/bashrc", "export TOKEN=s3cret\n", 0o600)
        self.distro.link(BASHRC, "dotfiles/bashrc")
        self.exits(self.install("cuda=12.6"), 0)
        self.assertTrue(self.distro.path(BASHRC).is_symlink())
        self.assertEqual(self.distro.path(BASHRC).stat().st_mode & 0o777, 0o600)
        journal = next(self.distro.path("/home/me/.local/state").rglob("journal"))
        self.assertEqual(journal.stat().st_mode & 0o077, 0)
