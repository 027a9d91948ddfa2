"""backup and restore --image."""

import json
import os
import subprocess

from sim.mirror import pack

from .case import PCTest

PASSWD = "root:x:0:0::/root:/bin/sh\nme:x:1000:1000::/home/me:/bin/sh\n"
IMAGE = pack(".", {"a" * 200: "x" * 700, "etc/passwd": PASSWD, "z": "y" * 5000}, "")


def image_with(content):
    return pack(".", {"etc/passwd": PASSWD, "home/work": content}, "")


class Backups(PCTest):
    def setUp(self):
        super().setUp()
        self.file = self.windows.profile / "Ubuntu.tar"
        self.distro.image = IMAGE

    def calls(self, verb):
        return [call for call in self.pc.wsl_calls if call[0] == verb]

    def test_it_asks_before_it_stops_the_distro(self):
        self.exits(self.pc.on_windows("backup", "Ubuntu.tar"), 2, "Stop Ubuntu")
        self.exits(self.pc.on_windows("backup", "Ubuntu.tar", "--dry-run"), 0)
        self.exits(self.pc.in_distro("backup", "my $old.tar", "--yes"), 2, "PowerShell",
                   "wslcuda.exe backup --yes 'my $old.tar'")
        self.assertEqual(self.calls("--export"), [])
        self.exits(self.pc.on_windows("backup", "Ubuntu.tar", "--yes"), 0)
        self.assertEqual(self.file.read_bytes(), IMAGE)

    def test_json(self):
        for option, changed in (("--dry-run", False), ("--yes", True)):
            outcome = self.exits(self.pc.on_windows("backup", "Ubuntu.tar", "--json", option), 0)
            self.assertEqual((outcome.json["changed"], self.file.exists()), (changed, changed))
            self.assertTrue(outcome.json["steps"][0]["path"].endswith("\\Ubuntu.tar"))
        steps = self.pc.on_windows("restore", "--image", "Ubuntu.tar", "--json", "-y").json["steps"]
        self.assertIn("--import Ubuntu-2", steps[0]["command"])

    def test_an_earlier_backup_outlives_a_bad_export(self):
        self.file.write_bytes(IMAGE)
        for image, cause in [(None, "failed"), (IMAGE[:5000], "cut short"),
                             (b"!" + IMAGE[1:], "damaged")]:
            self.distro.image = image
            self.exits(self.pc.on_windows("backup", "Ubuntu.tar", "--yes"), 3, cause)
            self.assertEqual(self.file.read_bytes(), IMAGE)
        self.assertEqual(list(self.windows.profile.glob("*.part")), [])

    def back_up(self, image, *parts):
        self.distro.image = image
        return self.exits(self.pc.on_windows("backup", "Ubuntu.tar", "--yes", "--json"), 0, *parts)

    def backups(self):
        return sorted(file.read_bytes() for file in self.windows.profile.glob("Ubuntu*"))

    def test_only_its_own_backup_of_about_the_same_size_is_replaced(self):
        first, second, third = (image_with(sign * 200_000) for sign in "abc")
        self.back_up(first)
        self.assertIsNone(self.back_up(second, "is replaced").json["kept"])
        self.assertEqual(self.backups(), [second])
        self.assertRegex(self.back_up(IMAGE, "is now").json["kept"], r"Ubuntu-20..-..-..\.tar$")
        self.assertEqual(self.backups(), sorted([second, IMAGE]))
        self.file.write_bytes(first)
        self.back_up(third, "no record", "-2.tar")
        self.assertEqual(self.backups(), sorted([first, second, third]))

    def test_the_backup_of_a_lost_distro_is_kept_though_it_is_smaller(self):
        self.back_up(IMAGE)
        self.distro.close()
        self.pc.distros.clear()
        self.distro = self.pc.distro = self.pc.add_distro("Ubuntu", generation=1)
        self.exits(self.pc.on_windows("backup", "Ubuntu.tar", "--dry-run"), 0, "is kept as",
                   "reinstalled")
        self.assertEqual(self.backups(), [IMAGE])
        larger = image_with("x" * 200_000)
        self.back_up(larger)
        self.assertEqual((self.file.read_bytes(), self.backups()),
                         (larger, sorted([IMAGE, larger])))

    def test_the_record_of_a_backup_keeps_its_format(self):
        self.back_up(IMAGE)
        record, = (self.windows.home / "backups").iterdir()
        guid, stamp, path = record.read_text().splitlines()
        self.assertEqual((guid, path[-11:]), (self.distro.guid, "\\Ubuntu.tar"))
        self.assertRegex(stamp, rf"^{len(IMAGE)} {int(self.file.stat().st_mtime)} [0-9a-f]{{8}}$")

    def test_an_import_that_leaves_no_distro_is_not_done(self):
        self.file.write_bytes(pack(".", {"etc/passwd": "root:x:0:0::/root:/bin/sh\n"}, ""))
        result = self.pc.on_windows("restore", "--image", "Ubuntu.tar", "--distro=unlisted", "-y")
        self.assertNotIn("Done", self.exits(result, 1, "does not list unlisted").text)

    def test_another_file_is_refused(self):
        self.file.write_text("thesis")
        self.exits(self.pc.on_windows("backup", "Ubuntu.tar", "--yes"), 2, "no earlier backup")
        self.exits(self.pc.on_windows("restore", "--image", "Ubuntu.tar", "-y"), 2, "tar file")

    def test_the_room_that_it_needs_is_that_of_the_contents(self):
        small = self.windows.c / "pc/small"
        small.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1034M", "tmpfs", small], check=True)
        self.addCleanup(subprocess.run, ["umount", "--lazy", small])
        backup = ("backup", r"C:\pc\small\new.tar", "--dry-run")
        with self.distro.disk.open("ab") as disk:
            disk.truncate(8 << 40)
            self.exits(self.pc.on_windows(*backup), 0)
            os.posix_fallocate(disk.fileno(), 0, 20 << 20)
        self.distro.start_error = "Wsl/Service/E_UNEXPECTED"
        self.exits(self.pc.on_windows(*backup), 2, "free", "did not tell")
        self.distro.start_error = None
        # A simulated distro's files lie on this machine's disk, and it tells what that holds.
        self.assertNotIn("did not tell", self.exits(self.pc.on_windows(*backup), 2, "free").text)
        cached, = (self.windows.home / "facts").glob("distro-*.json")
        facts = json.loads(cached.read_text())
        cached.write_text(json.dumps(facts | {"root_used_bytes": 5 << 20}))
        self.distro.start_error = "Wsl/Service/E_UNEXPECTED"
        self.exits(self.pc.on_windows(*backup), 0, "5 MB")

    def test_an_image_goes_into_the_folder_that_is_named(self):
        self.file.write_bytes(IMAGE)
        restore = ("restore", "--image", "Ubuntu.tar", "--yes", "--location")
        for folder, cause in ((".", "not empty"), ("Ubuntu.tar", "not empty"),
                              ("Q:\\", "no drive")):
            self.exits(self.pc.on_windows(*restore, folder), 2, cause)
        self.exits(self.pc.on_windows("restore", "--location", "new"), 2, "only with --image")
        self.exits(self.pc.on_windows(*restore, r"C:\pc\my disks\old"), 0)
        self.assertEqual([call[2] for call in self.calls("--import")], [r"C:\pc\my disks\old"])

    def test_an_image_gets_a_free_name_and_its_user(self):
        self.file.write_bytes(IMAGE)
        self.exits(self.pc.on_windows("restore", "--image", "Ubuntu.tar"), 2, "--import Ubuntu-2")
        self.exits(self.pc.on_windows("restore", "--image", "Ubuntu.tar", "--yes"), 0)
        self.assertEqual([call[1] for call in self.calls("--import")], ["Ubuntu-2"])
        self.assertEqual(self.calls("--manage"),
                         [["--manage", "Ubuntu-2", "--set-default-user", "me"]])
        self.exits(self.pc.on_windows("undo", "--yes"), 0, "never unregisters")
        self.assertEqual(self.calls("--unregister"), [])
