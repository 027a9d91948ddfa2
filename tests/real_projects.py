"""Usage: real_projects.py BUILD_FOLDER CACHE_FOLDER [WORD]. `install` on a simulated PC that has
no Python at all. It gets the real micromamba, Python, uv and pixi from a channel on loopback, which
is filled from conda-forge. Needs root and Wine."""

import functools
import json
import os
import shutil
import subprocess
from pathlib import Path

import real
from e2e.projects import APP, RTX_5070, SHOW, ProjectTest
from sim.channel import Channel
from sim.index import torch_files
from sim.workshop import Workshop, copy_once, copy_program

[PINNED] = (row for row in json.loads(
    (Path(__file__).parents[1] / "shared/data/tools.json").read_text())["pinned_tools"]["rows"]
    if row["system"] == "linux")
TOOLS = ("python=3.13", "pip", "pyyaml", "uv", "pixi", f"micromamba={PINNED['version']}=0")
SITE = "lib/python3.13/site-packages"
OWN = "/home/me/.local/share/wslcuda"


@functools.cache
def real_archives():
    packages = real.CACHE / "channel"
    if not (packages / "whole").exists():
        subprocess.run(["micromamba", "create", "-qy", "--download-only", "-p", packages / "unused",
                        "--override-channels", "-c", "conda-forge", *TOOLS], check=True,
                       env=os.environ | {"CONDA_PKGS_DIRS": str(packages)})
        (packages / "whole").touch()
    records = [(path.parents[2], json.loads(path.read_text()))
               for path in packages.rglob("info/repodata_record.json")]
    return [(record["fn"], (folder / record.pop("fn")).read_bytes(),
             {key: value for key, value in record.items() if key not in ("url", "channel")})
            for folder, record in records]


def give_channel(test):
    """With the real tools, and the distro with what they need."""
    channel = Channel()
    test.addCleanup(channel.close)
    for archive in real_archives():
        channel.add_archive(*archive)
    test.exits(test.pc.on_windows("config", "set", f"wslcuda.condaChannel={channel.address}"), 0)
    for name in ("uname", "basename", "rm", "chmod"):
        copy_program(name, test.distro.root)
    for name in ("libbz2.so.1", "librt.so.1", "libdl.so.2", "libutil.so.1", "libpthread.so.0",
                 "libresolv.so.2"):
        copy_once(f"/usr/lib/x86_64-linux-gnu/{name}",
                  test.distro.path(f"/usr/lib/x86_64-linux-gnu/{name}"))
    copy_once("/etc/ssl/certs/ca-certificates.crt",
              test.distro.path("/etc/ssl/certs/ca-certificates.crt"))
    return channel


class FreshDistro(ProjectTest):
    def setUp(self):
        super().setUp()
        self.channel = give_channel(self)
        for cuda in ("12.4", "12.6", "13.0"):
            self.channel.add_package("cuda-version", cuda, "0")
        self.add_pytorch("2.5.1", "12.4")
        self.add_pytorch("2.9.1", None, "12.6", "13.0")

    def add_pytorch(self, version, *cudas):
        """As on conda-forge, a later CUDA is preferred, and the CPU's build only without a GPU."""
        for number, cuda in enumerate(cudas):
            label = f"cuda{cuda.replace('.', '')}" if cuda else "cpu"
            files = torch_files(f"{version}+{label}", cuda) | {
                f"torch-{version}.dist-info/METADATA": f"Metadata-Version: 2.1\nName: torch\n"
                                                       f"Version: {version}\n"}
            self.channel.add_package(
                "pytorch", version, f"{label}_{number}", "python 3.13.*",
                *(["__cuda", f"cuda-version {cuda}.*"] if cuda else []), number=number,
                files={f"{SITE}/{name}": text for name, text in files.items()})

    def test_install_torch_gets_its_python_and_undo_takes_all_back(self):
        self.index.add("whl/cu126", "numpy", "2.2.6")
        self.exits(self.pc.in_distro("install", "torch=2.8", "--yes"), 0, "torch/bin/activate")
        self.assertEqual(self.in_new_terminal(f". venvs/torch/bin/activate; {SHOW}"), "2.8.0+cu126")
        self.assertTrue(self.distro.path("/home/me/venvs/torch/.python/include/python3.13/Python.h")
                        .exists())
        self.undo()
        for folder in ("/home/me/venvs", OWN):
            self.assertFalse(self.distro.path(folder).exists(), folder)

    def test_requirements_get_uv_and_then_their_python(self):
        self.exits(self.install("torchvision\neinops", "--dry-run"), 0, "micromamba", " uv ")
        self.assertEqual(self.channel.requests, [])
        self.exits(self.install(None), 0, "this comes first", "uv pip install")
        self.assertEqual(self.installed(), {"torch": "2.8.0+cu126", "torchvision": "0.23.0+cu126",
                                            "einops": "0.8.1"})
        self.undo()
        self.undo()
        self.assertFalse(self.distro.path(OWN).exists())

    def test_a_uv_project_gets_uv_and_its_python(self):
        manifest = ('[project]\nname = "app"\nversion = "1"\ndependencies = ["torch"]\n'
                    'requires-python = ">=3.10,<3.14"\n[tool.uv]\n')
        self.exits(self.install(manifest, name="pyproject.toml"), 0, f"{OWN}/uv/bin/uv run")
        self.assertEqual(self.in_new_terminal(f"cd app; {OWN}/uv/bin/uv run --locked {SHOW}"),
                         "2.8.0+cu126")

    def conda(self, lines, *words):
        text = f"name: demo\nchannels:\n  - defaults\ndependencies:\n  - python=3.13\n{lines}"
        return self.install(text.replace("\n", "\r\n"), *words, name="environment.yml")

    def test_an_environment_yml_gets_condas_build_for_this_gpu(self):
        said = self.exits(self.conda("  - pytorch\n  - pip:\n    - einops\n"), 0, "cuda126",
                          "conda-forge stands in", "envs/demo").text
        activation = said.split("To use it: ")[1].splitlines()[0]
        self.assertEqual(self.in_new_terminal(f"{activation}; python -c 'import einops' && {SHOW}"),
                         "2.9.1+cuda126")
        self.exits(self.conda("  - pytorch=2.5\n"), 0, "change the packages")
        self.undo("pytorch 2.9.1 returns")
        self.assertNotIn("stay", self.undo().text)
        self.pc.gpu(cards=[RTX_5070])
        self.exits(self.conda("  - pytorch=2.5\n"), 1, "2.5.1", "nearest", "2.7")
        self.exits(self.conda("  - pytorhc\n"), 1, "pytorhc")
        self.exits(self.conda(" - [pytorch\n"), 2, "cannot read")
        self.assertFalse(self.distro.path("/home/me/.local/share/mamba/envs/demo").exists())

    def test_the_pip_part_of_an_environment_yml_gets_the_wheel_for_this_gpu(self):
        self.distro.write(f"{APP}/requirements.txt", "torchvision==0.23.0")
        self.exits(self.conda("  - pip:\n    - -r requirements.txt\n", "--env", "ml"), 0)
        self.assertEqual(self.in_new_terminal(f"ml/bin/{SHOW}"), "2.8.0+cu126")

    def pixi_keeps(self, table, version, *parts):
        manifest = (f'[workspace]\nchannels = ["{self.channel.address}"]\n'
                    f'platforms = ["linux-64"]\n[pypi-options]\n'
                    f'index-url = "{self.index.url}/simple"\n'
                    f'[dependencies]\npython = "3.13.*"\n{table}')
        self.exits(self.install(manifest, name="pixi.toml"), 0, "pixi run", *parts)
        self.assertEqual(self.in_new_terminal(f"cd app; {OWN}/pixi/bin/pixi run --locked {SHOW}"),
                         version)
        self.undo()
        self.assertEqual(self.text_of(f"{APP}/pixi.toml"), manifest)
        for name in ("pixi.lock", ".pixi/envs"):
            self.assertFalse(self.distro.path(f"{APP}/{name}").exists(), name)

    def test_a_pixi_project_keeps_condas_build(self):
        self.distro.env["CONDA_OVERRIDE_CUDA"] = "13.0"  # pixi does not see the stand-in driver
        self.pixi_keeps('pytorch = ">=2.6"\n', "2.9.1+cuda126", "+ [system-requirements]", ">=2.6")

    def test_a_pixi_project_keeps_the_wheel(self):
        # pixi would ask its makers' site which of conda's packages stand for PyPI's.
        self.distro.write(f"{APP}/map.json", "{}")
        self.pixi_keeps(f'[workspace.conda-pypi-map]\n"{self.channel.address}" = "map.json"\n'
                        '[pypi-dependencies]\ntorchvision = "==0.23.0"\n',
                        "2.8.0+cu126", "+ index =")


if __name__ == "__main__":
    if shutil.which("wine"):
        with Workshop(real.BUILD):
            real.main()
