"""Environments that are not active, and what lies on a Windows drive."""

from sim.software import Environment, full_toolkit, library

from .case import PCTest


class NotActive(PCTest):
    def test_one_that_the_driver_no_longer_runs_is_named_with_its_own_repair(self):
        Environment(self.distro, "/home/me/new", active=False).torch("2.8.0", "12.8")
        Environment(self.distro, "/home/me/cpu", active=False).torch("2.8.0", None)
        report = self.status()
        self.finds(report, "python.environments", "ok", "/home/me/new can use", "only CPU builds")
        self.finds(report, "toolkit.installed", "ok", "none is needed")
        self.distro.remove("/home/me/cpu")
        self.pc.gpu("522.25", 11080)
        report = self.status()
        self.finds(report, "python.environments", "warn", "In /home/me/new", "only up to 11.8",
                   "--env /home/me/new")
        self.assertEqual(self.alarms(report), ["python.environments"])
        self.exits(self.pc.in_distro(), 0, "CUDA starts, but /home/me/new cannot use the GPU.")
        report = self.status("--env", "/home/me/new")
        self.finds(report, "python.torch", "fail", "only up to 11.8")
        self.finds(report, "python.environments", "skip", "--env")
        self.pc.gpu(fault="blocked")
        self.finds(self.status(), "python.environments", "skip", "because")

    def test_a_sound_one_is_remembered_until_one_of_its_libraries_changes(self):
        environment = Environment(self.distro, active=False)
        environment.torch("2.8.0", "12.8")
        kept = "/home/me/.local/state/wslcuda/sound-environments.json"
        lost = f"{environment.site}/nvidia/cublas/lib/libcublas.so.12"
        self.distro_status()
        # In one shell, since each start of the simulation renews the times of the home's files.
        said = self.exits(self.pc.shell(
            f"sleep 0.1; wslcuda > first; : > mark; sleep 0.1; wslcuda; test {kept} -ot mark && "
            f"echo UNCHANGED; : > {lost}; wslcuda"), 0).out
        self.assertRegex(said, r"(?s)/home/me/ml can use the GPU.*UNCHANGED.*libcublas\.so\.12")
        self.distro.write(kept, '{"format": 1, "now": [')
        self.finds(self.status(), "python.environments", "warn", "libcublas.so.12")

    def test_those_of_the_current_folder_count_even_with_a_cpu_build(self):
        Environment(self.distro).torch("2.8.0", "12.8")
        self.pc.install_companion()
        for root, conda in [("/srv/uv/.venv", False), ("/srv/pixi/.pixi/envs/default", True)]:
            Environment(self.distro, root, active=False, conda=conda).torch("2.8.0", None)
            project = root.partition("/.")[0]
            self.distro.write(f"{project}/src/main.py", "")
            self.finds(self.pc.shell(f"cd {project}/src && wslcuda --json").json,
                       "python.environments", "warn", f"In {root}", "CPU-only")

    def test_one_without_a_framework_is_remembered_and_tells_the_toolkit(self):
        chat = Environment(self.distro, "/srv/chat", active=False)
        file = "llama_cpp/lib/libggml-cuda.so"
        chat.package("llama-cpp-python", "0.3.16")
        self.distro.write(f"{chat.site}/llama_cpp_python-0.3.16.dist-info/RECORD", f"{file},,\n")
        self.distro.write(f"{chat.site}/{file}", library("libggml-cuda.so", ("libcudart.so.12",)))
        report = self.status("--env", "/srv/chat")
        self.assertEqual(self.alarms(report), ["python.packages"])
        report = self.status()
        self.finds(report, "python.environments", "warn", "In /srv/chat", "libcudart.so.12")
        self.assertEqual(self.alarms(report), ["python.environments"])
        self.exits(self.pc.in_distro("install", "cuda", "--dry-run"), 0,
                   "CUDA 12 goes with llama-cpp-python 0.3.16 in /srv/chat", "cuda-12.9")

    def test_the_line_that_harms_one_is_named(self):
        Environment(self.distro, active=False).torch("2.8.0", "12.8")
        root = full_toolkit(self.distro, "12.1")
        self.distro.append("/home/me/.bashrc", f"export LD_LIBRARY_PATH={root}/lib64\n")
        self.finds(self.status(), "python.environments", "warn", "line 3 of /home/me/.bashrc")


class OnWindowsDrive(PCTest):
    def test_an_environment_a_named_cache_and_a_linked_one(self):
        self.finds(self.status(), "python.location", "ok")
        self.distro.append("/proc/mounts", "D:\\134 /mnt/d 9p rw,aname=drvfs;path=D:\\;uid=0 0 0\n")
        self.distro.write("/mnt/d/models/hub/version.txt", "1")
        self.distro.link("/home/me/.cache/huggingface", "/mnt/d/models")
        self.finds(self.status(), "python.location", "warn", "Hugging Face", "/mnt/d/models/hub",
                   "link at /home/me/.cache/huggingface/hub")
        self.distro.append("/home/me/.bashrc", "export HF_HOME=~/hf OLLAMA_MODELS=/mnt/d/ollama\n")
        check = self.finds(self.status(), "python.location", "warn", "point OLLAMA_MODELS")
        self.assertNotIn("Hugging Face", check["summary"] + check["detail"])
        Environment(self.distro, "/mnt/d/chat/.venv").torch("2.8.0", "12.8")
        self.finds(self.status(), "python.location", "warn", "/mnt/d/chat/.venv is on a Windows",
                   "wslcuda install torch=2.8 --env", "venvs/chat", "Ollama")
        self.distro.write("/home/me/.bashrc", "")
        report = self.status()
        self.finds(report, "python.location", "warn", "/mnt/d/chat/.venv is on a Windows")
        self.finds(report, "python.environments", "skip", "Not looked at: 1")
