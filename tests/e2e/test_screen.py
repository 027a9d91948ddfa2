"""The text report on a screen of 24 rows and 80 columns."""

from sim.distro import GIB
from sim.software import Environment, full_toolkit, linux_driver

from .case import PCTest
from .test_report import columns


def rows(text):
    return sum(1 + max(columns(line) - 1, 0) // 80 for line in text.splitlines())


class Screen(PCTest):
    def setUp(self):
        super().setUp()
        full_toolkit(self.distro, "12.6")
        self.environment = Environment(self.distro)

    def screen(self, *args):
        return self.in_terminal(*args, env={"NO_COLOR": "1"}, width=80)[1].replace("\r", "")

    def test_a_healthy_report_fits_with_several_distros_and_in_either_language(self):
        self.environment.torch("2.8.0", "12.8")
        for name in ("Debian", "Fedora"):
            self.pc.add_distro(name).toolkit("12.6")
        text = self.exits(self.pc.on_windows(), 0, "RTX 4070", "581.57", "CUDA 12.6", "Fedora",
                          "PyTorch 2.8.0+cu128").out
        self.assertEqual(text.splitlines()[-1], "Ready: Linux can use the GPU.")
        for shown in (text, self.pc.on_windows("--lang", "zh").out, self.screen("--lang", "zh")):
            self.assertLessEqual(rows(shown), 22, shown)

    def test_the_verdict_and_the_next_step_stay_on_the_screen_and_verbose_has_all(self):
        self.environment.torch("2.8.0", None)
        self.distro.memory(8 * GIB, ("/swapfile", "file", 4 * GIB))
        linux_driver(self.distro)
        self.distro.append("/home/me/.bashrc", "export LD_LIBRARY_PATH=/usr/lib/x86_64-linux-gnu\n")
        report, screen = self.distro_status(), self.screen()
        self.assertEqual(report["next"], {"id": "gpu.shadowing", "distro": "Ubuntu"})
        above, _, end = screen.partition("Not ready: ")
        self.assertLessEqual(rows(end), 22, screen)
        self.assertIn("Next step (gpu.shadowing)", end)
        self.assertTrue(end.endswith("wslcuda fix gpu.shadowing\n"), end)
        self.assertLess(above.index("warn  python.torch"), above.index("warn  swap.persistent"))
        verbose = self.pc.in_distro("--verbose").out
        for check in report["checks"]:
            for line in (check["summary"], *check["detail"].splitlines()):
                self.assertTrue(check["id"] == "host.disk" or line in verbose, line)
        markdown = self.pc.in_distro("report").out
        self.assertTrue(markdown.startswith("## Not ready: " + end.splitlines()[0]), markdown)
        self.assertIn("### Next step\n\n**fail** `gpu.shadowing`", markdown)
