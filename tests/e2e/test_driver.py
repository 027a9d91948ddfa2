"""driver, and with it libcurl on Windows."""

from sim.driver_service import LINK, DriverService
from sim.pc import Result
from sim.tls import self_signed

from .case import PCTest

INTERNET = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Internet Settings"


class Driver(PCTest):
    def serve(self, tls=None):
        service = DriverService(tls)
        self.addCleanup(service.close)
        self.exits(self.pc.on_windows("config", "set", f"wslcuda.driverService={service.url}"), 0)
        return service

    def reg(self, *words):
        command = ["reg", *words, "/f"]
        self.exits(Result(lambda **streams: self.windows.start(command, **streams)), 0)

    def test_it_tells_the_newest_for_this_card_and_this_windows(self):
        service = self.serve()
        self.pc.gpu(driver="472.12")
        self.finds(self.status(), "host.driver", "warn", "wslcuda driver")
        self.assertEqual(service.requests, [])
        self.exits(self.pc.in_distro("driver"), 0, "472.12", "621.01", LINK)
        self.assertRegex(service.requests.pop(), "pfid=1015&osID=135")
        self.windows.build = 19045
        self.pc.gpu(driver="621.40", cards=[("13.0", 0, "NVIDIA GeForce RTX 6090")])
        self.assertNotIn(LINK, self.exits(self.pc.on_windows("driver"), 0, "up to date").out)
        self.assertRegex(service.requests.pop(), "pfid=2000&osID=57")

    def test_an_old_card_is_told_its_last_branch_even_if_the_newest_is_unknown(self):
        service = self.serve()
        self.pc.gpu(cards=[("8.9", 0, "NVIDIA GeForce RTX 4070"),
                           ("6.1", 0, "NVIDIA GeForce GTX 1060 6GB")])
        service.status = 404
        self.exits(self.pc.on_windows("driver"), 3, "GTX 1060", "unknown", "404", "580 branch")
        service.status = 200
        service.driver |= {"Version": "582.78", "DownloadURL": "https://example.org/x.exe"}
        self.assertEqual(self.exits(self.pc.on_windows("driver", "--json"), 0).json, {
            "gpu": "NVIDIA GeForce GTX 1060 6GB", "state": "outdated", "installed": "581.57",
            "newest": "582.78", "link": "https://www.nvidia.com/drivers", "last_branch": 580,
            "error": None})

    def test_windows_own_proxy_and_its_exceptions_count(self):
        proxy = DriverService()
        self.addCleanup(proxy.close)
        service = self.serve()
        self.addCleanup(self.reg, "delete", INTERNET + r"\Connections")

        def through_proxy(exceptions):
            # A version, a counter and the flag for a proxy; then three texts with their lengths.
            texts = (f"https=127.0.0.1:9;http=127.0.0.1:{proxy.server_port}", exceptions, "")
            value = bytes.fromhex("460000000000000003000000") + b"".join(
                len(text).to_bytes(4, "little") + text.encode() for text in texts)
            self.reg("add", INTERNET + r"\Connections", "/v", "DefaultConnectionSettings",
                     "/t", "REG_BINARY", "/d", (value + bytes(32)).hex())
            self.exits(self.pc.on_windows("driver"), 0, LINK)

        through_proxy("<local>")
        self.assertEqual((len(proxy.requests), len(service.requests)), (0, 1))
        through_proxy("*.example;<-loopback>")
        self.assertEqual((len(proxy.requests), len(service.requests)), (1, 1))
        self.assertTrue(proxy.requests[0].startswith(service.url))

    def test_https_holds_the_server_to_the_named_certificates(self):
        """Without CURL_CA_BUNDLE the check is Schannel's, which Wine leaves out."""
        tls, certificate = self_signed()
        service = self.serve(tls)
        bundle, trusting = self.windows.c / "pc/ca.pem", {"CURL_CA_BUNDLE": r"C:\pc\ca.pem"}
        bundle.write_text(self_signed()[1])
        self.exits(self.pc.on_windows("driver", env=trusting), 3, "unknown", "schannel")
        self.assertEqual(service.requests, [])
        bundle.write_text(certificate)
        self.exits(self.pc.on_windows("driver", env=trusting), 0, LINK)
