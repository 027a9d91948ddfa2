"""Start-up files as people write them, with the real bash, zsh and fish."""

import json
import shutil

from sim.pc import COMPANION, Result
from sim.software import Environment, full_toolkit
from sim.workshop import copy_program

from .changes import BASHRC, ChangeTest

HOME = "/home/me"
PROFILE, ZSHRC, FISH = (f"{HOME}/{name}" for name in (".profile", ".zshrc",
                                                      ".config/fish/config.fish"))
STUBS = "/usr/local/cuda/lib64/stubs"
OLD, NEW = "/usr/local/cuda-12.4", "/usr/local/cuda-12.6"


class ShellTest(ChangeTest):
    def give_shells(self, *names):
        for name in names:
            copy_program(name, self.distro.root)
        if "fish" in names:
            shutil.copytree("/usr/share/fish/functions",
                            self.distro.path("/usr/share/fish/functions"))
            shutil.copy("/usr/share/fish/config.fish", self.distro.path("/usr/share/fish"))

    def run_in_plain_terminal(self, *args):
        """For a distro whose start-up files would never get to the command."""
        self.windows.sync(self.pc.distros)
        self.pc.install_companion()
        return Result(lambda **streams: self.distro.start([COMPANION, *args], **streams))

    def variables(self, shell="bash", options="-lic"):
        said = Result(lambda **streams: self.distro.start([shell, options, "env"], **streams)).out
        return dict(line.split("=", 1) for line in said.splitlines() if "=" in line)


class Lines(ShellTest):
    def setUp(self):
        super().setUp()
        full_toolkit(self.distro, "12.6")
        self.distro.link(f"{STUBS}/libcuda.so.1", "libcuda.so")
        self.start = self.text_of(BASHRC)

    def write_bashrc(self, text):
        self.distro.write(BASHRC, self.start + text.replace("STUBS", STUBS)
                          .replace("LIBS", "LD_LIBRARY_PATH"))

    def test_the_lines_that_ran_are_edited_and_the_file_stays_valid(self):
        self.distro.write(f"{HOME}/parts/gpu.sh", f"export LD_LIBRARY_PATH=/part:{STUBS}\n")
        shutil.copytree(self.distro.path(STUBS), self.distro.path("/opt/stubs"), symlinks=True)
        for text, left in [
                ("if true; then\nexport LIBS=STUBS:$LIBS\nfi\n", None),
                ("if false; then\n LIBS=STUBS:/no\nelse\n export LIBS=STUBS:/yes\nfi\n", "/yes"),
                ('for part in ~/parts/*.sh; do . "$part"; done\n', "/part"),
                ("export LIBS=STUBS\nexport LIBS=STUBS\nexport LIBS=/a:STUBS:$LIBS\n", "/a:"),
                ("export LIBS=/opt/stubs:\\\n/a:\\\nSTUBS\n", "/a"),
                ("D=STUBS\ngpu() {\n  export LIBS=$D:/a\n}\ngpu\nD=/other\n", "/a"),
                ("set -u\nfalse &&\n  export A=1\ntrue &&\n  export LIBS=STUBS\n", "")]:
            with self.subTest(text):
                self.write_bashrc(text + "export LATER=yes\n")
                before = self.snapshot()
                self.exits(self.pc.in_distro("fix", "gpu.shadowing", "--yes"), 0)
                variables = self.variables()
                self.assertEqual((variables.get("LD_LIBRARY_PATH"), variables.get("LATER")),
                                 (left, "yes"))
                self.assertEqual(f"{STUBS}:/no" in self.text_of(BASHRC), "/no" in text)
                self.undo()
                self.assertEqual(self.snapshot(), before)

    def test_a_line_that_also_adds_other_folders_on_other_runs_is_left_alone(self):
        self.write_bashrc("for each in /mine STUBS; do\n  export LIBS=$each:$LIBS\ndone\n")
        before = self.snapshot()
        check = self.finds(self.status(), "gpu.shadowing", "fail", f"line 4 of {BASHRC}")
        self.assertNotIn("wslcuda fix", json.dumps(check))
        self.pc.in_distro("fix", "gpu.shadowing", "--yes")
        self.assertEqual(self.snapshot(), before)

    def test_zsh_and_fish_get_their_lines_edited(self):
        self.give_shells("zsh", "fish")
        for shell, file, text in [
                ("zsh", ZSHRC, f"if true; then\nexport LD_LIBRARY_PATH=/a:{STUBS}\nfi\n"),
                ("fish", FISH, f"if true\nset -gx LD_LIBRARY_PATH /a {STUBS}\nend\n")]:
            with self.subTest(shell):
                self.distro.env["SHELL"] = f"/usr/bin/{shell}"
                self.distro.write(file, text)
                self.exits(self.pc.on_windows("fix", "--yes"), 0)
                self.assertEqual(self.variables(shell)["LD_LIBRARY_PATH"], "/a")

    def test_exec_hides_nothing(self):
        self.give_shells("zsh")
        self.distro.write(ZSHRC, f"\nexport LD_LIBRARY_PATH={STUBS}\n")
        for text, line in [("export LIBS=STUBS\nexec sh\n", f"line 3 of {BASHRC}"),
                           ("export LIBS=STUBS\nexec cat\n", f"line 3 of {BASHRC}"),
                           ("exec zsh\n", f"line 2 of {ZSHRC}")]:
            with self.subTest(text):
                self.write_bashrc(text)
                self.finds(self.status(), "gpu.shadowing", "fail", line)

    def test_what_was_not_measured_is_not_called_ready(self):
        for text, cause in [("exec cat\n", "hand over to cat"), ("exit\n", "without an answer")]:
            with self.subTest(text):
                self.write_bashrc(text)
                self.finds(self.status(), "gpu.shadowing", "skip", cause)
                self.assertIn("settings could not be checked", self.pc.on_windows().out)

    def test_root_gets_its_line_too(self):
        self.distro.write("/root/.profile", f"\nexport LD_LIBRARY_PATH={STUBS}\n")
        self.finds(self.distro_status("--local", root=True), "gpu.shadowing", "fail",
                   "line 2 of /root/.profile")

    def test_only_a_fault_costs_a_shell(self):
        for libraries, shells in [("/usr/local/cuda/lib64", 1), (STUBS, 2)]:
            self.write_bashrc(f"echo >>~/shells\nexport CUDA_HOME=/usr/local/cuda LIBS={libraries}")
            self.distro.write(f"{HOME}/shells", "")
            self.distro_status("--local")
            self.assertEqual(len(self.text_of(f"{HOME}/shells")), shells)

    def test_windows_line_ends_are_named_and_mended(self):
        self.start = ""
        self.write_bashrc("export CUDA_HOME=/usr/local/cuda\r\n"
                          "export PATH=$CUDA_HOME/bin:$PATH\r\n")
        self.follow_advice(self.finds(self.status(), "toolkit.path", "warn", "Windows line ends",
                                      f"line 1 of {BASHRC}"))
        self.finds(self.status(), "toolkit.path", "ok")


class Use(ShellTest):
    def setUp(self):
        super().setUp()
        for version in ("12.4", "12.6"):
            self.distro.toolkit(version, on_path=False)
        self.files = {name: self.text_of(name) for name in (BASHRC, PROFILE)}

    def use(self, *args):
        return self.run_in_plain_terminal("use", "cuda=12.4", "--yes", *args)

    def holds(self, *shell):
        variables = self.variables(*shell)
        self.assertEqual(variables.get("CUDA_HOME"), OLD)
        self.assertEqual(next(folder for folder in variables["PATH"].split(":")
                              if "cuda" in folder), f"{OLD}/bin")

    def test_the_choice_is_loaded_after_what_would_override_it(self):
        self.give_shells("zsh", "fish")
        later = f'export PATH="{NEW}/bin:$PATH"\n'
        for shell, file, text in [
                ("bash", PROFILE, self.files[PROFILE] + later),
                ("bash", PROFILE, self.files[PROFILE] + "PATH=/usr/bin\n"),
                ("bash", f"{HOME}/.bash_profile", "# aliases are in .bashrc\ntrue\n"),
                ("zsh", f"{HOME}/.zlogin", f"export CUDA_HOME={NEW}\n"),
                ("fish", FISH, f"set -gx PATH {NEW}/bin $PATH\n")]:
            with self.subTest(text):
                self.distro.env["SHELL"] = f"/usr/bin/{shell}"
                self.distro.write(file, text)
                self.variables(shell)  # fish makes folders at its first start
                before = self.snapshot()
                self.exits(self.use(), 0, "Done")
                self.holds(shell)
                self.exits(self.use(), 0, "No file needs to change")
                self.undo()
                self.assertEqual(self.snapshot(), before)

    def test_the_choice_wins_over_a_function_of_bashrc_that_the_login_file_calls(self):
        self.distro.append(BASHRC, 'module() { eval "PATH=$1:\\$PATH"; }\n')
        self.distro.append(PROFILE, f"module {NEW}/bin\n")
        self.exits(self.use(), 0)
        self.holds()

    def test_a_harmless_later_line_costs_no_second_loader(self):
        self.distro.append(PROFILE, 'PATH="$HOME/bin:$PATH"\n')
        self.exits(self.use(), 0)
        self.assertNotIn("wslcuda", self.text_of(PROFILE))

    def test_fix_gives_back_the_choice_that_a_newer_line_overrides(self):
        self.exits(self.use(), 0)
        self.distro.append(BASHRC, f"export PATH={NEW}/bin:$PATH\n")
        self.finds(self.status(), "toolkit.path", "warn", f"line 3 of {BASHRC}", "use cuda=12.4")
        self.exits(self.pc.in_distro("fix", "toolkit.path", "--yes"), 0)
        self.holds()
        self.assertEqual(self.text_of(BASHRC).count("# wslcuda"), 1)

    def test_the_choice_reaches_the_program_that_exec_starts(self):
        self.give_shells("zsh")
        self.distro.append(BASHRC, "exec zsh\n")
        self.exits(self.use(), 0)
        self.holds("zsh", "-ic")
        self.distro.write(BASHRC, "true &&\n  exec sh -c env\n")
        self.exits(self.use(), 0)
        self.holds()
        self.exits(self.use(), 0, "No file needs to change")

    def test_a_choice_that_does_not_hold_is_taken_back(self):
        for file, text, cause in [
                (BASHRC, "true\nreturn\n", "is never reached"),
                (BASHRC, "true\nfi\n", f"{BASHRC} has a syntax error"),
                (BASHRC, "exit\n", "could not be seen"),
                (PROFILE, f". ~/.bashrc\nPATH={NEW}/bin:$PATH\nreturn\n", f"line 2 of {PROFILE}")]:
            with self.subTest(text):
                self.distro.write(file, text)
                before = self.snapshot()
                result = self.exits(self.use(), 1)
                self.assertIn(cause, " ".join(result.text.split()))
                self.assertNotIn("Done", result.text)
                self.assertEqual(self.snapshot(), before)
                self.distro.write(file, self.files[file])

    def test_the_goal_is_measured_also_if_no_file_changes(self):
        for words in (["use", "cuda=12.4"], ["setup"]):
            with self.subTest(words):
                self.distro.write(BASHRC, self.files[BASHRC])
                self.exits(self.run_in_plain_terminal(*words, "--yes"), 0)
                self.distro.write(BASHRC, "return\n" + self.text_of(BASHRC))
                self.exits(self.run_in_plain_terminal(*words, "--yes"), 1, "A new terminal")

    def test_a_read_only_file_stops_nothing(self):
        self.distro.write(ZSHRC, "# kept by home-manager\n", 0o444)
        self.distro.path(BASHRC).chmod(0o444)
        self.exits(self.use(), 0, f"{ZSHRC} cannot be changed")
        self.holds()

    def test_an_environment_is_measured_after_its_activation(self):
        venv = Environment(self.distro, active=False)
        activate = f"{venv.root}/bin/activate"
        self.exits(self.use("--env", venv.root), 0)
        self.distro.append(activate, f"export CUDA_HOME={NEW}\n")
        self.exits(self.use("--env", venv.root), 0, "Done")
        self.assertEqual(self.in_new_terminal(f". {activate}; echo $CUDA_HOME"), OLD)

        conda = Environment(self.distro, f"{HOME}/conda", active=False, conda=True)
        script = f"{conda.root}/etc/conda/activate.d/~~~last.sh"
        self.distro.write(script, f"\nexport PATH={NEW}/bin:$PATH\n")
        before = self.snapshot()
        self.exits(self.use("--env", conda.root), 1, f"line 2 of {script}")
        self.assertEqual(self.snapshot(), before)


class Settings(ShellTest):
    def test_a_library_path_is_set_under_set_u_and_in_fish(self):
        self.give_shells("zsh", "fish")
        self.distro.remove("/etc/ld.so.conf.d/ld.wsl.conf")
        self.distro.ldconfig()
        self.distro.append(BASHRC, "set -u\n")
        self.distro.write(ZSHRC, "set -u\n")
        self.distro.write(FISH, "\n")
        self.exits(self.pc.in_distro("fix", "gpu.shadowing", "--yes"), 0)
        for shell in ("bash", "zsh", "fish"):
            self.assertEqual(self.variables(shell).get("LD_LIBRARY_PATH"), "/usr/lib/wsl/lib")
