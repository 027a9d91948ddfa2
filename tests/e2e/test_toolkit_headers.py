"""A toolkit that compiles: its header against a new glibc, and the nvcc that PATH gives."""

from sim.mirror import toolkit_parts
from sim.software import MATH_HEADER, full_toolkit, glibc_headers

from .changes import BASHRC, MirrorTest

HEADER = "include/crt/math_functions.h"


class MathHeader(MirrorTest):
    def mended(self, root=MirrorTest.PREFIX):
        return self.text_of(f"{root}/{HEADER}").count("__THROW")

    def test_install_and_restore_mend_it_and_fix_follows_a_newer_glibc(self):
        parts = toolkit_parts("12.6")
        parts["cuda_nvcc"][HEADER] = MATH_HEADER
        self.mirror.publish("cuda", "12.6.3", parts)
        glibc_headers(self.distro, 41)
        fresh = self.snapshot()
        self.exits(self.install("cuda=12.6", "--dry-run"), 0, "add __THROW to cospi, sinpi.")
        self.exits(self.install("cuda=12.6"), 0, "compiled a small program")
        self.assertEqual(self.mended(), 4)
        self.exits(self.pc.in_distro("save", "--with-files", "--yes"), 0)

        glibc_headers(self.distro, 43)
        before = self.snapshot()
        self.finds(self.distro_status("--local"), "toolkit.compiler", "warn", "2.43 over rsqrt,")
        self.exits(self.pc.in_distro("fix", "toolkit.compiler", "--yes"), 0, "__THROW to rsqrt.")
        self.assertEqual(self.mended(), 6)
        self.undo()
        self.assertEqual(self.snapshot(), before)
        self.undo()
        self.assertEqual(self.snapshot(), fresh)

    def test_anothers_toolkit_is_mended_in_a_folder_of_links(self):
        root = full_toolkit(self.distro, "12.6")
        self.distro.write(f"{root}/targets/x86_64-linux/{HEADER}", MATH_HEADER)
        self.distro.link(f"{root}/include", "targets/x86_64-linux/include")
        glibc_headers(self.distro, 42)
        before = self.snapshot()
        self.follow_advice(self.finds(self.distro_status("--local"), "toolkit.compiler", "warn"))
        self.assertEqual((self.mended(), self.mended(root)), (6, 0))
        self.assertEqual(self.in_new_terminal("command -v nvcc"), f"{self.PREFIX}/bin/nvcc")
        self.assertEqual(self.alarms(self.status()), [])
        self.undo()
        self.assertEqual(self.snapshot(), before)

    def test_a_missing_compiler_is_named_and_a_toolkit_that_cannot_compile_is_not_done(self):
        parts = toolkit_parts("12.6")
        parts["cuda_nvcc"]["bin/nvcc"] = "#!/bin/sh\necho 'a.h:1: error: torn' >&2; exit 1\n"
        self.mirror.publish("cuda", "12.6.3", parts)
        result = self.exits(self.install("cuda=12.6"), 1, "a.h:1: error: torn")
        self.assertNotIn("Done", result.text)
        self.distro.remove("/usr/bin/gcc", "/usr/bin/g++")
        self.exits(self.install("cuda=12.6"), 0, "sudo apt-get install g++", "Done")

    def test_an_older_compiler_stands_in_for_one_that_nvcc_refuses(self):
        parts = toolkit_parts("12.6")
        parts["cuda_nvcc"]["bin/nvcc"] = '#!/bin/sh\necho "$NVCC_PREPEND_FLAGS" > /tmp/flags\n'
        self.mirror.publish("cuda", "12.6.3", parts)
        self.distro.gcc(15)
        self.exits(self.install("cuda=12.6"), 0, "compiled a small", "wslcuda fix toolkit.compiler")
        self.assertEqual(self.text_of("/tmp/flags"), "-ccbin /usr/bin/g++-11\n")


class NvccOnPath(MirrorTest):
    def test_a_newer_toolkit_behind_the_systems_nvcc(self):
        old, new = (self.distro.toolkit(each, on_path=False) for each in ("11.8", "12.6"))
        self.distro.append(BASHRC, f"PATH=$PATH:{old}/bin\nPATH=$PATH:{new}/bin\n")
        check = self.finds(self.status(), "toolkit.path", "warn", "behind", "line 3")
        self.follow_advice(check)
        self.assertEqual(self.in_new_terminal("command -v nvcc"), f"{new}/bin/nvcc")
        self.undo()
        self.distro.append(BASHRC, f"PATH={old}/bin:$PATH\n")
        self.finds(self.status(), "toolkit.path", "ok", "behind")
