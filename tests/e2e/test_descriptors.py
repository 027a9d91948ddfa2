"""GPU packages that are nothing but a descriptor in tests/made_up."""

from sim.pc import COMPANION
from sim.software import Environment

from .case import PCTest

OLD_CARD = ("6.1", 0, "GTX 1080")


class MadeUpPackage(PCTest):
    def setUp(self):
        super().setUp()
        program = self.pc.workshop.linux_double("made_up/wslcuda_made_up")
        self.distro.write(COMPANION, program.read_bytes(), 0o755)

    def with_gizmo(self, version, **options):
        environment = Environment(self.distro, **options)
        environment.package("gizmo-gpu", version)
        self.distro.write(f"{environment.site}/gizmo_gpu-{version}.dist-info/INSTALLER", "pip\n")
        self.distro.write(f"{environment.site}/gizmo/__init__.py", "")
        environment.wheels("12.6", "9.10.2.21")
        return environment

    def test_it_is_detected_and_judged(self):
        environment = self.with_gizmo("3.1.0+cu126")
        report = self.distro_status("--local")
        self.finds(report, "python.gizmo", "ok", "Gizmo 3.1.0+cu126 for CUDA 12.6", "and the GPU")
        self.finds(report, "python.torch", "skip", "not installed")
        self.assertEqual(report["facts"]["distros"][0]["facts"]["python"]["gizmo"]["cudnn"], "9")
        trials = self.pc.in_distro("verify", "--json").json
        self.finds(trials, "verify.gizmo", "skip", "no training step")
        self.exits(self.pc.in_distro("explain", "python.gizmo"), 0, "Gizmo suits", "is made up.")
        self.pc.gpu(cards=[("12.0", 0, "RTX 5090")])
        environment.package("gizmo-vision", "1.0.0+cu126")
        self.finds(self.distro_status("--local"), "python.gizmo", "fail", "no kernels")
        self.exits(self.pc.in_distro("fix", "python.gizmo", "--dry-run"), 0,
                   "gizmo-gpu==3.1.0+cu130", "gizmo-vision==1.0.0+cu130", "wheels.invalid/cu130")

    def test_a_package_beside_the_frameworks_takes_one_file_too(self):
        environment = Environment(self.distro)
        environment.torch("2.8.0", "12.8")
        environment.package("doodad-cu12", "1.0")
        self.distro.write(f"{environment.site}/doodad/built.py", "CUDA = '12.6'\n")
        report = self.distro_status("--local")
        self.finds(report, "python.packages", "fail", "doodad-cu12 1.0 is built for CUDA 12.6")
        self.finds(report, "python.compilers", "warn", "ninja is not on PATH")

    def test_it_is_planned_alone_and_with_another(self):
        answer = self.exits(self.pc.in_distro("plan", "gz", "--os", "linux", "--json"), 0).json
        self.assertEqual((answer["plan"]["gizmo"], answer["plan"]["cuda"]), ("3.1.0", "13.0"))
        self.assertIn("python -m pip install gizmo-gpu==3.1.0 --index-url "
                      "https://wheels.invalid/cu130", answer["commands"])
        self.assertIn("python -m pip install 'numpy<2'", answer["commands"])
        self.pc.gpu(cards=[OLD_CARD])
        plan = self.exits(self.pc.in_distro("plan", "gizmo", "torch", "--json"), 0).json["plan"]
        self.assertEqual((list(plan)[:2], plan["cuda"]), (["torch", "gizmo"], "12.6"))
        self.exits(self.pc.in_distro("plan", "gizmo", "--python", "3.9"), 1, "use Python 3.10")
        self.exits(self.pc.in_distro("plan", "gizmp"), 2, "Did you mean gizmo?")
        self.exits(self.pc.in_distro("plan", "--help"), 0, "jax, gizmo, ")

    def test_it_is_recorded_in_the_profile(self):
        self.with_gizmo("3.1.0+cu126")
        self.distro_status()
        profiles = self.windows.home / "profiles"
        self.assertIn("~/ml", max(profiles.rglob("profile.ini")).read_text())
        pins = max(profiles.rglob("pip-*.txt")).read_text().splitlines()
        self.assertIn("gizmo-gpu==3.1.0+cu126", [pin.replace("_", "-") for pin in pins])
        self.assertIn("--extra-index-url https://wheels.invalid/cu126", pins)
