"""explain, with an error or a log."""

import gzip

from sim.pc import Result
from sim.software import Environment

from .case import PCTest

NO_KERNELS = "RuntimeError: CUDA error: no kernel image is available for execution on the device"
NOISE = "E cuda_dnn.cc:9261] Unable to register cuDNN factory\n"


class Explain(PCTest):
    def explain(self, *args):
        return self.pc.in_distro("explain", *args)

    def test_an_error_gets_its_cause_here_and_the_command(self):
        Environment(self.distro).torch("2.5.1", "12.4")
        result = self.exits(self.explain(NO_KERNELS), 0, "no cause of it now", "wslcuda inspect")
        self.pc.gpu(cards=[("12.0", 0, "NVIDIA GeForce RTX 5070")])
        result = self.exits(self.pc.on_windows("explain", NO_KERNELS), 0,
                            "The cause on this machine", "2.5.1", "12.0", "wslcuda ")
        self.assertNotIn("What usually helps", result.out)
        [error] = self.explain("--json", *NO_KERNELS.split()).json["errors"]
        self.assertEqual((error["kind"], error["found_here"], error["checks"][0]["id"]),
                         ("no-kernels", True, "python.torch"))
        self.assertEqual(error["commands"], error["checks"][0]["commands"])
        for other in ("undefined symbol: x", "libcudart.so.11.0: cannot open shared object file"):
            self.assertFalse(self.explain("--json", other).json["errors"][0]["found_here"])

    def test_a_log_comes_from_a_file_or_a_pipe_on_either_side(self):
        log = NOISE + "step 1 loss 2.3\n" * 50_000 + "RuntimeError: UVA is not available\n"
        said = ("Line 50002", "passed over: 1", "VLLM_WSL2_ENABLE_PIN_MEMORY=1")
        self.distro.write("/home/me/run.log", log)
        self.exits(self.explain("run.log"), 0, *said)
        self.exits(self.pc.shell("cat run.log | wslcuda explain -"), 0, *said)
        from_powershell = self.windows.profile / "运行.log"
        from_powershell.write_text(log.replace("\n", "\r\n"), "utf-16")
        self.exits(self.pc.on_windows("explain", "运行.log"), 0, *said)
        with from_powershell.open() as file:
            self.exits(Result(lambda stdin, **streams: self.pc.start_on_windows(
                "explain", "-", stdin=file, **streams)), 0, *said)
        self.exits(self.explain("RuntimeError: Failed to find C com\npiler."), 0, "build-essential")

    def test_it_does_not_guess(self):
        self.exits(self.explain("KeyError: 'rate'"), 1, "does not know")
        self.exits(self.explain(NOISE), 0, "harmless")
        self.exits(self.explain(NOISE + "KeyError: 'rate'"), 1, "Line 2: KeyError")
        result = self.explain("--json", "Killed\nKeyError: '\x1b]0;x\x07'")
        self.assertEqual(self.exits(result, 0).json["unknown"]["line_number"], 2)
        self.assertNotIn("\x07", self.explain("KeyError: '\x1b]0;x\x07'").text)

    def test_a_word_is_a_file_a_check_or_an_error(self):
        self.exits(self.explain("Killed"), 0, "8 GB", "wslcuda config recommend")
        self.exits(self.explain("swap.persistant"), 2, "swap.persistent?")
        self.exits(self.explain("logs/run"), 2, "logs/run")
        self.exits(self.explain("/etc"), 2, "/etc")
        self.distro.write("/home/me/run.log.gz", gzip.compress(NO_KERNELS.encode()))
        self.exits(self.explain("run.log.gz"), 2, "Unpack")
        self.distro.write("/home/me/gpu.cuda", "Killed\n")
        self.exits(self.explain("gpu.cuda"), 0, "lack of memory")
