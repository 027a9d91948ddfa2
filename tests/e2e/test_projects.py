"""install -r, with real pip and real uv. tests/real_projects.py has conda and pixi."""

import hashlib
import itertools

from sim.extensions import give_compilers, offer_extension
from sim.real_python import give_uv

from .projects import APP, RTX_5070, SHOW, ProjectTest

FOR_THIS_GPU = {"torch": "2.8.0+cu126", "torchvision": "0.23.0+cu126"}
PYPROJECT = """[project]
name = "app"
version = "1"
requires-python = ">=3.9"
dependencies = [
    "torchvision>=0.20",  # for the data
    "requests>=2.32",
]
"""
BACKEND = """import os, zipfile
def build_editable(folder, *_, **__):
    with zipfile.ZipFile(folder + "/app-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("app.pth", os.getcwd())
        wheel.writestr("app-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: app\\n"
                       "Version: 1\\nRequires-Dist: torchvision")
        wheel.writestr("app-1.dist-info/WHEEL",
                       "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any")
        wheel.writestr("app-1.dist-info/RECORD", "app.pth,,")
    return "app-1-py3-none-any.whl"
"""
DOWNLOADING_UV = """#!/bin/sh
[ "$UV_PYTHON_DOWNLOADS" != never ] || { echo "error: No interpreter found" >&2; exit 2; }
echo downloaded > "${UV_PYTHON_INSTALL_DIR:-$HOME/pythons}"
exec env -u UV_PYTHON_INSTALL_DIR UV_PYTHON_DOWNLOADS=never /usr/bin/uv "$@"
"""


class WithPip(ProjectTest):
    IS_SLOW = True

    def setUp(self):
        super().setUp()
        self.give_python()

    def test_a_file_from_powershell_gets_the_build_for_this_gpu(self):
        self.distro.write(f"{APP}/base.txt", "\ufeffeinops\r\nrequests>=2.32  # 不是旧的\r\n")
        self.distro.write(f"{APP}/backend.py", BACKEND)
        self.distro.write(f"{APP}/pyproject.toml", '[build-system]\nrequires = []\n'
                          'build-backend = "backend"\nbackend-path = ["."]\n')
        text = f"--extra-index-url {self.index.url}/whl/cu128\r\n-r base.txt\r\n-e .\r\n"
        self.distro.write(f"{APP}/requirements.txt", text.encode("utf-16"))
        before = self.snapshot()
        self.exits(self.install(None, "--dry-run"), 0, "was not looked up", "-r /home/me/app/req")
        self.assertEqual((self.index.requests, self.snapshot()), ([], before))
        self.exits(self.install(None), 0, "PyTorch 2.8.0", "CUDA 12.6", f"source {APP}/.venv/bin")
        self.assertEqual(self.installed(),
                         FOR_THIS_GPU | {"einops": "0.8.1", "requests": "2.32.5", "app": "1"})
        self.undo()
        self.assertEqual(self.snapshot(), before)

    def test_pins_that_cannot_run_here_are_refused_first(self):
        self.is_refused(f"--extra-index-url {self.index.url}/whl/cu128\ntorch==2.8.0+cu128", 1,
                        "make that 2.8.0+cu126")
        self.is_refused("torch==2.8.0\nnvidia-cuda-runtime-cu12==12.8.1", 1, "pins on nvidia-*")
        self.pc.gpu(cards=[RTX_5070])
        self.is_refused("einops\ntorch==2.5.1", 1, "PyTorch 2.5.1", "12.0", "nearest", "2.7")

    def test_a_bad_file_gives_the_cause(self):
        self.is_refused("einosp", 1, "cannot resolve", "einosp")
        self.is_refused("torch=2.8", 2, "cannot read", "torch=2.8")
        self.is_refused(b"torch\n" + "einops\r\n".encode("utf-16-le"), 2, "UTF-16")
        self.is_refused("torch # 模型".encode("gbk"), 2, "legacy code page")
        self.exits(self.pc.in_distro("install", "-r", "lost.txt"), 2, "/home/me/lost.txt")
        self.exits(self.install("einops", "torch"), 2, "torch")

    def test_hashes_hold_where_their_build_runs(self):
        pins = "".join(f"{path.split('/')[2]}=={path.split('-')[-4]} "
                       f"--hash=sha256:{hashlib.sha256(content).hexdigest()}\n"
                       for path, content in self.index.files.items()
                       if path.startswith("/simple") and ("torch-2.8" in path or "-12.8" in path))
        self.is_refused(pins, 1, "Its hashes allow no other build")
        self.pc.gpu(cards=[RTX_5070])
        self.exits(self.install(pins), 0)
        self.assertEqual(self.installed(), {"torch": "2.8.0"})

    def test_a_working_build_stays_and_a_cpu_build_goes(self):
        self.exits(self.install("torch<2.6"), 0)
        self.exits(self.install("torchvision\neinops"), 0, "PyTorch 2.5.1+cu124 is there")
        self.assertEqual(self.installed(),
                         {"torch": "2.5.1", "torchvision": "0.20.1", "einops": "0.8.1"})
        self.exits(self.install(None), 0, "No file needs to change")
        self.exits(self.install("torch>=2.6"), 0)
        self.assertEqual(self.installed(), FOR_THIS_GPU | {"einops": "0.8.1"})
        self.undo("torch 2.5.1 returns")

    def test_what_needs_torch_to_build_is_compiled_in_the_pinned_release(self):
        offer_extension(self.index, "flash_attn", "2.7.4", "einops")
        offer_extension(self.index, "flash_attn", "2.7.4.post1")
        offer_extension(self.index, "mamba_ssm", "2.2.4")
        pins = "flash-attn==2.7.4\nmamba-ssm\ntorch==2.8.0"
        self.is_refused(pins, 1, "flash-attn 2.7.4, which cannot run here")
        self.pc.gpu(cards=[RTX_5070])
        self.is_refused(pins, 3, "build-essential")
        give_compilers(self.distro, "12.8")
        before = self.snapshot()
        self.exits(self.install(None), 0, "flash-attn is compiled", "mamba-ssm is compiled")
        self.assertLessEqual({"flash_attn": "2.7.4", "einops": "0.8.1", "torch": "2.8.0"}.items(),
                             self.installed().items())
        show = "python -c 'import flash_attn, mamba_ssm; print(mamba_ssm.VERSION)'"
        self.assertEqual(self.in_new_terminal(f"app/.venv/bin/{show}"), "2.2.4")
        self.assertEqual(sorted(self.text_of("/tmp/builds").splitlines()),
                         [f"2.8.0+cu128 /usr/local/cuda-12.8 12.0 {own}" for own in (120, None)])
        profile = max((self.windows.home / "profiles").rglob("profile.ini")).read_text()
        self.assertIn("mamba_ssm-2.2.4-py3-none-any.whl", profile)
        self.exits(self.install(None), 0, "No file needs to change")
        self.undo()
        self.assertEqual(self.snapshot(), before)

    def test_beside_a_torch_that_stays_only_what_has_no_wheel_is_compiled(self):
        self.pc.gpu(cards=[RTX_5070])
        give_compilers(self.distro, "12.8")
        self.exits(self.install("torch==2.8.0"), 0)
        # uv takes such a PKG-INFO's word, and so fails only when it installs.
        told = {"PKG-INFO": "Metadata-Version: 2.4\nName: flash_attn\nVersion: 2.8.3\n"}
        offer_extension(self.index, "flash_attn", "2.8.3", more=told,
                        backend="import torch\nraise SystemExit('nvcc was killed')")
        self.is_refused("flash-attn", 3, "nvcc was killed", "as they were")
        offer_extension(self.index, "flash_attn", "2.8.3", more=told)
        self.exits(self.install(None), 0, "PyTorch 2.8.0+cu128 is there", "is compiled")
        self.undo()
        self.index.add("simple", "flash_attn", "2.8.4", "torch")
        self.assertNotIn("compiled", self.exits(self.install(None), 0).text)
        self.assertEqual(self.installed(), {"torch": "2.8.0", "flash_attn": "2.8.4"})
        self.assertEqual(self.text_of("/tmp/builds"), "2.8.0+cu128 /usr/local/cuda-12.8 12.0 120\n")

    def test_an_application_on_a_windows_drive_from_windows(self):
        (self.windows.c / "my app").mkdir()
        (self.windows.c / "my app/pyproject.toml").write_text(PYPROJECT, newline="\r\n")
        self.exits(self.pc.on_windows("install", "-r", r"C:\my app\pyproject.toml", "--yes"), 0)
        self.assertEqual(self.installed("/home/me/venvs/my app"),
                         FOR_THIS_GPU | {"requests": "2.32.5"})


class WithUv(WithPip):
    NEEDS = ("uv",)

    def setUp(self):
        super().setUp()
        give_uv(self.distro)

    def test_a_connection_that_is_cut_at_any_request_leaves_nothing(self):
        self.distro.write(f"{APP}/requirements.txt", "torch==2.8.0")
        before = self.snapshot()
        for number in itertools.count(1, 2):
            self.distro.remove("/tmp/uv")
            self.index.requests, self.index.cut_at = [], number
            result = self.install(None)
            if result.code == 0:
                break
            self.exits(result, 3, self.index.url)
            self.assertEqual(self.snapshot(), before)
        self.assertGreater(number, 5)

    def test_uv_gets_the_index_that_only_pip_was_told_of(self):
        del self.distro.env["UV_DEFAULT_INDEX"]
        self.exits(self.install("einops"), 0, "uv pip install", "needs no GPU framework")
        self.index.add("ours", "secret", "1")
        self.distro.write(f"{APP}/index.txt", f"-i {self.index.url}/ours")
        self.exits(self.install("-r index.txt\nsecret"), 0)
        self.assertEqual(self.installed(), {"einops": "0.8.1", "secret": "1"})
        self.assertNotIn("/simple/secret/", self.index.requests)

    def test_a_uv_project_keeps_the_build(self):
        self.distro.write(f"{APP}/pyproject.toml", PYPROJECT.replace("\n", "\r\n"))
        self.in_new_terminal("cd app && uv lock -q")
        before = self.snapshot()
        said = self.exits(self.install(None, name="pyproject.toml"), 0, "+ explicit = true",
                          "uv.lock", "uv run").text
        self.assertNotIn('- name = "app"', said)
        self.assertEqual(self.in_new_terminal(f"cd app && uv run --locked {SHOW}"), "2.8.0+cu126")
        self.assertEqual(self.installed(), FOR_THIS_GPU | {"requests": "2.32.5"})
        self.assertIn('"torchvision>=0.20",  # for the data', self.text_of(f"{APP}/pyproject.toml"))
        self.exits(self.install(None, name="uv.lock"), 0, "No file needs to change")
        self.undo()
        self.assertEqual(self.snapshot(), before)
        self.is_refused(PYPROJECT.replace(">=0.20", "==0.30.0"), 1, "PyTorch 2.15.0", "2.14",
                        name="pyproject.toml")

    def test_a_uv_project_whose_sync_fails_is_as_it_was(self):
        self.index.add("simple", "requests", "2.33", files={"requests-2.33.data/nowhere/x": ""})
        self.is_refused(PYPROJECT + "[tool.uv]\n", 3, "requests", "No environment was made",
                        name="pyproject.toml")

    def test_a_python_that_uv_downloads_to_answer_is_not_kept(self):
        """Its Pythons cannot be had on loopback, so a script before uv plays that part."""
        self.distro.write("/usr/local/bin/uv", DOWNLOADING_UV, 0o755)
        del self.distro.env["UV_PYTHON_DOWNLOADS"]
        self.distro.write(f"{APP}/pyproject.toml", PYPROJECT + "[tool.uv]\n")
        before = self.snapshot()
        self.exits(self.pc.in_distro("install", "-r", APP), 2, "PyTorch 2.8.0")
        self.assertEqual(self.snapshot(), before)
