"""list and uninstall."""

import shutil

from sim.mirror import cudnn_files, toolkit_parts
from sim.software import Environment, full_toolkit

from .changes import BASHRC, MirrorTest

SHELL_FILE = "/home/me/.config/wslcuda/shell.sh"


class Uninstall(MirrorTest):
    def setUp(self):
        super().setUp()
        self.mirror.publish("cudnn", "9.5.1", {"cudnn": cudnn_files("9.5.1")}, "cuda12")

    def uninstall(self, *words):
        return self.pc.in_distro("uninstall", "--yes", *words)

    def files_in(self, folder):
        return sorted(str(path.relative_to(self.distro.path(folder)))
                      for path in self.distro.path(folder).rglob("*") if not path.is_dir())

    def test_it_goes_with_its_settings_and_undo_brings_both_back(self):
        environment = Environment(self.distro, "/home/me/far/a/b/ml", active=False)
        environment.torch("2.4.0", "12.1")
        self.exits(self.install("cuda=12.6", "cudnn=9.5"), 0)
        self.exits(self.pc.in_distro("use", "cuda=12.6", "--env", environment.root, "--yes"), 0)
        listed = self.exits(self.pc.on_windows("list", "--json"), 0).json
        self.assertEqual([(each["version"], each["path"], each["by_wslcuda"])
                          for each in listed["toolkits"] + listed["add_ons"]],
                         [("12.6", self.PREFIX, True), ("9.5.1", self.PREFIX, True)])
        self.assertEqual([(each["path"], each["packages"]) for each in listed["environments"]],
                         [(environment.root, ["PyTorch 2.4.0+cu121"])])
        before = self.snapshot()
        self.exits(self.pc.in_distro("uninstall", "cuda=12.6"), 2, "kept for undo", "--yes")
        self.assertEqual(self.snapshot(), before)
        self.exits(self.pc.on_windows("uninstall", "cuda=12.6.3", "cudnn", "--yes"), 0)
        self.assertFalse(self.has("") or self.distro.path(SHELL_FILE).exists())
        self.assertNotIn("cuda", self.in_new_terminal(
            f". {environment.root}/bin/activate; echo $PATH $CUDA_HOME"))
        self.exits(self.pc.in_distro("list"), 0, "No toolkit", "rm -r /home/me/.local/.cuda-12.6.")
        self.exits(self.uninstall("cuda=12.6.3"), 0, "uninstalled already")
        self.exits(self.pc.on_windows("undo", "--yes"), 0)
        self.assertEqual(self.snapshot(), before)

    def test_the_users_files_stay_and_an_add_on_goes_alone(self):
        self.exits(self.install("cuda=12.6", "cudnn=9.5"), 0)
        self.distro.write(f"{self.PREFIX}/include/mine.h", "mine")
        self.distro.append(f"{self.PREFIX}/include/cudnn.h", "patched")
        before = self.snapshot()
        self.exits(self.uninstall("cudnn=9"), 0, "stay: include/cudnn.h.")
        self.assertEqual([self.has("lib64/libcudnn.so.9"), self.has("bin/nvcc")], [False, True])
        self.exits(self.uninstall("cuda"), 0, "include/mine.h")
        self.assertEqual(self.files_in(self.PREFIX),
                         [".wslcuda/vacated", "include/cudnn.h", "include/mine.h"])
        self.undo()
        self.undo()
        self.assertEqual(self.snapshot(), before)

        self.distro.append(BASHRC, f"export LD_LIBRARY_PATH={self.PREFIX}/lib64\n")
        self.exits(self.uninstall("cuda"), 0, "into LD_LIBRARY_PATH")
        kept, = self.pc.in_distro("list", "--json").json["kept_for_undo"]
        shutil.rmtree(self.distro.path(kept))
        self.exits(self.pc.in_distro("undo", "--yes"), 3, kept, "--skip")
        self.assertEqual(self.text_of(f"{self.PREFIX}/include/cudnn.h"), "patched")
        self.exits(self.install("cuda=12.6"), 0)

    def test_only_what_wslcuda_installed_and_only_what_is_clearly_meant(self):
        foreign = full_toolkit(self.distro, "12.4")
        self.mirror.publish("cuda", "11.8.0", toolkit_parts("11.8"))
        self.mirror.publish("cudnn", "8.9.7", {"cudnn": cudnn_files("8.9.7")}, "cuda11")
        self.exits(self.uninstall("cuda=12.4"), 2, foreign, "did not install")
        self.exits(self.uninstall("cuda="), 2, "lacks its version")
        self.exits(self.uninstall("torch"), 2, "pip")
        self.exits(self.uninstall("nccl=2.20"), 2, "wslcuda list")
        files = self.files_in(foreign)
        self.exits(self.install("cudnn=9.5"), 0)
        self.exits(self.pc.in_distro("list"), 0, f"links to {foreign}, in use")
        self.exits(self.install("cuda=11.8", "--system"), 0)
        self.exits(self.install("cudnn=8.9", "--prefix", "/home/me/cuda-links"), 0)
        self.exits(self.uninstall("cuda"), 2, "cuda=/usr/local/cuda-11.8")
        self.exits(self.uninstall("cuda=/usr/local/cuda-11.8"), 2, "cuda-links is made of links")
        self.exits(self.uninstall("cuda=11.8", "cuda=12.4"), 2, "more than one")
        self.exits(self.uninstall("cuda=/usr/local/cuda-11.8", "cuda=cuda-links", "cuda=12.4"), 0,
                   "sudo rm -r")
        self.assertEqual([each["path"] for each in
                          self.pc.in_distro("list", "--json").json["toolkits"]], [foreign])
        self.assertEqual(self.files_in(foreign), files)
