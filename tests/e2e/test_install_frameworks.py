"""install torch, tensorflow and jax. The tools are scripts; tests/real.py has the real ones."""

import os
import re

from sim.mirror import Mirror
from sim.software import Environment

from .changes import ChangeTest

ROOT = "/home/me/venvs/torch"


class Builder(ChangeTest):
    def setUp(self):
        super().setUp()
        self.pc.gpu("572.83", 12080)

    def tool(self, path, making, root=ROOT, conda=False, pip="true"):
        """Gives a tool that logs its words and, with that first word, copies a ready venv."""
        environment = Environment(self.distro, root, python="3.12", active=False, conda=conda)
        environment.torch("2.8.0", "12.8")
        environment.trains(f'echo "python $*" >> /tmp/tools.log; {pip}')
        self.distro.link(f"{root}/bin/python", "python3")
        self.distro.path(root).rename(self.distro.path("/ready"))
        self.distro.remove("/home/me/venvs")
        self.distro.write(path, f'#!/bin/sh\necho "$0 $*" >> /tmp/tools.log\n'
                          f'[ "$1" != {making} ] || {{ mkdir -p {root}; cp -RT /ready {root}; }}\n',
                          0o755)

    def install(self, *args):
        return self.pc.in_distro("install", "torch=2.8", "--python", "3.12", "--yes", *args)

    def test_venv_then_pip_then_verify_and_undo(self):
        self.tool("/usr/bin/python3.12", "-m")
        self.distro.path("/usr/lib/python3.12/ensurepip").mkdir(parents=True)
        before = self.snapshot()
        self.exits(self.install("--dry-run"), 0, "-m venv", "whl/cu128")
        self.assertEqual(self.text_of("/tmp/tools.log"), "")
        self.exits(self.install(), 0, "verify.torch", "source /home/me/venvs/torch/bin/activate")
        self.assertRegex(self.text_of("/tmp/tools.log"),
                         r"-m venv .*\npython -m pip install torch==2.8.* --index-url .*/cu128\n")
        self.exits(self.install(), 2, "exists already", "--env")
        self.assertFalse(self.install("--env", ROOT, "--json").json["changed"])
        os.utime(self.distro.path(f"{ROOT}/bin/activate"), (0, 0))  # as after the undo of a `use`
        self.undo()
        self.assertEqual(self.snapshot(), before)

    def test_conda_gives_a_python_that_is_not_there(self):
        self.tool("/usr/bin/conda", "create", conda=True)
        self.exits(self.install(), 0, "conda activate")
        self.assertIn("--channel conda-forge python=3.12 pip", self.text_of("/tmp/tools.log"))

    def test_china_gets_its_mirrors(self):
        self.tool("/usr/bin/conda", "create", conda=True)
        said = self.exits(self.install("--mirror", "cn", "--dry-run"), 0, "tsinghua", "sjtu").text
        self.assertNotIn("download.pytorch.org", said)

    def test_a_failed_tool_leaves_nothing(self):
        self.distro.write("/usr/bin/uv", f"#!/bin/sh\nmkdir -p {ROOT}/bin; exit 1\n", 0o755)
        before = self.snapshot()
        self.exits(self.install(), 3, "uv venv", "No environment was made")
        self.assertEqual(self.snapshot(), before)

    def with_venv(self, **options):
        self.tool("/usr/bin/python3.12", "-m", **options)
        self.distro.path("/usr/lib/python3.12/ensurepip").mkdir(parents=True)

    def users_files(self):
        return sorted(name.removeprefix(ROOT) for name, value in self.snapshot().items()
                      if name.startswith(ROOT) and value is not True and ".wslcuda" not in name)

    def test_files_saved_during_a_build_outlive_its_failure_the_next_build_and_undo(self):
        self.with_venv(pip=f"cd {ROOT}; [ -e /tmp/mended ] || {{ echo > train.py; "
                           "echo > bin/run.sh; exit 1; }; echo > lib/notes")
        self.exits(self.install(), 3, "No environment was made", "bin/run.sh, train.py")
        self.assertEqual(self.users_files(), ["/bin/run.sh", "/train.py"])
        self.distro.write("/tmp/mended", "")
        self.exits(self.install(), 0)
        self.undo("train.py")
        self.assertEqual(self.users_files(), ["/bin/run.sh", "/lib/notes", "/train.py"])
        self.exits(self.install(), 0)
        self.assertEqual(list(self.distro.path("/home/me/venvs").iterdir()),
                         [self.distro.path(ROOT)])

    def test_an_environment_that_undo_has_left_in_use_is_filled_again(self):
        self.with_venv(pip=f"cp -RT /ready/lib {ROOT}/lib")
        self.exits(self.install(), 0)
        self.distro.write(f"{ROOT}/lib/python3.12/site-packages/pandas/__init__.py", "")
        self.undo("stays")
        self.assertLessEqual({"/pyvenv.cfg", "/bin/python3"}, set(self.users_files()))
        self.assertNotIn("site-packages/torch", " ".join(self.users_files()))
        self.exits(self.install(), 0, "change the packages")

    def test_a_failed_closing_check_is_exit_code_1_and_the_packages_stay_for_undo(self):
        self.with_venv()
        before = self.snapshot()
        self.distro.write("/ready/bin/python3", '#!/bin/sh\n[ "$1" = -m ]\n', 0o755)
        result = self.exits(self.install("--json"), 1, "see verify.torch", "wslcuda undo")
        self.assertNotIn("Done", result.text)
        self.finds(result.json, "verify.torch", "fail")
        self.assertIn("/pyvenv.cfg", self.users_files())
        self.undo()
        self.assertEqual(self.snapshot(), before)
        self.distro.remove("/ready/lib/python3.12/site-packages")
        self.exits(self.install(), 1, "PyTorch is not in")

    def test_with_no_tool_it_gets_one_and_takes_no_other_file_for_it(self):
        channel = Mirror()
        self.addCleanup(channel.close)
        self.exits(self.pc.on_windows("config", "set", f"wslcuda.condaChannel={channel.url}"), 0)
        before = self.snapshot()
        said = self.exits(self.install("--dry-run"), 0, "SHA-256", ".python/bin/python -m venv",
                          f"--override-channels --channel {channel.url} python=3.12").text
        self.assertNotIn("sudo", said)
        self.exits(self.install("--offline"), 3, "Leave out --offline")
        self.assertEqual(channel.requests, [])
        self.exits(self.install(), 3, "micromamba could not be had", "condaChannel")
        channel.files[re.search(r"/linux-64/\S+", said)[0]] = b"another file"
        self.exits(self.install(), 3, "does not have the SHA-256")
        self.assertEqual(self.snapshot(), before)

    def test_an_old_pip_is_upgraded_if_it_can_be(self):
        self.with_venv(pip='case "$*" in *"pip>="*) exit 1;; esac')
        self.distro.write("/usr/share/python-wheels/pip-23.0.1-py3-none-any.whl", "")
        self.exits(self.install(), 0, "A newer pip cannot be had")
        self.assertRegex(self.text_of("/tmp/tools.log"), r"install pip>=23.2.1\n.* install torch")

    def test_a_cpu_build_in_the_active_environment_is_replaced(self):
        environment = Environment(self.distro, python="3.12")
        environment.torch("2.8.0", None)
        environment.package("torchvision", "0.23.0+cpu")
        said = self.exits(self.install("--dry-run"), 0).text
        self.assertIn("install torch==2.8.0+cu128 torchvision==0.23.0+cu128 numpy --index", said)
        self.assertNotIn("uninstall", said)

    def test_what_cannot_work_is_refused_before_anything_is_made(self):
        self.distro.write("/home/me/project/main.py", "")
        self.exits(self.install("--env", "project"), 2, "not empty")
        self.exits(self.install("--minimal"), 2, "--env")
        self.exits(self.pc.in_distro("install", "pytorhc"), 2, "pytorhc")
        self.pc.gpu("516.94", 11070, cards=[("3.0", 0, "GTX 680")])
        self.exits(self.install(), 1, "3.0")
