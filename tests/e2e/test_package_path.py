"""The setup program's helper, on every shape that a user's PATH has."""

from .packages import built
from .setup_case import REG_BINARY, REG_EXPAND_SZ, REG_SZ, SetupTest

CHANGED, NO_NEED, TOO_LONG, UNFIT_FOLDER, FAILED = 0, 10, 11, 12, 13
FOLDER = r"C:\Zoë 王\wslcuda"


class UserPath(SetupTest):
    def edit(self, verb, code, folder=FOLDER):
        self.exits(self.on_windows(built("windows/user_path.exe"), verb, folder), code)

    def test_package_path_is_given_back_exactly(self):
        for kind, before, after in [
                (REG_SZ, r"C:\b;C:\100%;C:\a", rf"C:\b;C:\100%;C:\a;{FOLDER}"),
                (REG_EXPAND_SZ, r'%A%;;"C:\x;y";%A%;', rf'%A%;;"C:\x;y";%A%;{FOLDER};'),
                (REG_SZ, "", f"{FOLDER};"),
                (REG_SZ, rf"{FOLDER}2;{FOLDER}\docs", rf"{FOLDER}2;{FOLDER}\docs;{FOLDER}")]:
            with self.subTest(before):
                self.set_path((kind, before))
                self.edit("add", CHANGED)
                self.assertEqual(self.path(), (kind, after))
                self.edit("remove", CHANGED)
                self.assertEqual(self.path(), (kind, before))

    def test_package_path_keeps_what_was_added_later(self):
        self.set_path((REG_SZ, rf'C:\a;"{FOLDER.upper()}\";C:\later'))
        self.edit("add", NO_NEED)
        self.edit("remove", CHANGED)
        self.edit("remove", NO_NEED)
        self.assertEqual(self.path(), (REG_SZ, r"C:\a;C:\later"))

    def test_package_path_is_left_alone_if_it_cannot_be_kept_whole(self):
        for value, folder, code in [((REG_SZ, "C:\\" + "x" * 32750), FOLDER, TOO_LONG),
                                    ((REG_BINARY, r"C:\a"), FOLDER, FAILED),
                                    ((REG_EXPAND_SZ, "C:\\a\0C:\\b"), FOLDER, FAILED),
                                    ((REG_EXPAND_SZ, r"C:\a"), r"C:\%USERNAME%", UNFIT_FOLDER)]:
            with self.subTest(code=code, kind=value[0]):
                self.set_path(value)
                self.edit("add", code, folder)
                self.assertEqual(self.path(), value)
