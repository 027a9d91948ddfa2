"""Python environments and their frameworks, in a distro and on Windows itself."""

from sim.software import Environment, cudnn, full_toolkit

from .case import PCTest

BASHRC = "/home/me/.bashrc"


class Environments(PCTest):
    def test_wheels_need_no_toolkit_and_no_python_is_started(self):
        environment = Environment(self.distro)
        environment.acts("echo started > /tmp/python")
        environment.torch("2.8.0", "12.8")
        report = self.status()
        self.assertEqual(self.alarms(report), [])
        self.finds(report, "python.torch", "ok", "2.8.0+cu128", "package nvidia-cudnn-cu12")
        self.finds(report, "toolkit.installed", "ok", "none is needed")
        self.assertFalse(self.distro.path("/tmp/python").exists())

    def test_env_names_another_in_each_way_from_either_side(self):
        Environment(self.distro).torch("2.8.0", "12.8")
        Environment(self.distro, "/home/me/my app/.venv", active=False).torch("2.5.1", None)
        Environment(self.distro, "/home/me/miniconda3/envs/old", active=False,
                    conda=True).torch("2.5.1", None)
        self.distro.write("/home/me/miniconda3/conda-meta/history", "")
        for name in ("/home/me/my app/.venv", "~/my app", "my app/.venv/bin/python3", "old"):
            with self.subTest(name):
                self.finds(self.status("--env", name), "python.torch", "warn", "CPU-only")
                self.finds(self.distro_status("--env", name), "python.torch", "warn", "CPU-only")
        self.exits(self.pc.in_distro("-v"), 0, "/home/me/my app/.venv (venv, Python 3.11, torch)",
                   "/home/me/miniconda3/envs/old (conda")
        for run in (self.pc.on_windows, self.pc.in_distro):
            self.exits(run("--env", "/etc"), 2, "no Python environment", "envs/old")
            self.exits(run("--env", "nowhere"), 2, "does not exist")

    def test_env_leaves_the_cache_to_the_active_environment(self):
        Environment(self.distro, active=False).torch("2.5.1", None)
        self.status()
        self.status("--env", "/home/me/ml")
        self.finds(self.status("--local"), "python.torch", "skip", "--env /home/me/ml")

    def test_the_users_own_site_hides_a_conda_package(self):
        environment = Environment(self.distro, conda=True)
        environment.torch("2.8.0", "12.8")
        environment.site = "/home/me/.local/lib/python3.11/site-packages"
        environment.torch("2.9.0", "12.8")
        self.finds(self.status(), "python.torch", "warn", "/home/me/.local", "own 2.8.0")

    def test_a_venv_that_outlived_its_python(self):
        environment = Environment(self.distro)
        environment.torch("2.8.0", "12.8")
        self.distro.link(environment.python, "/usr/bin/python3.11")
        self.finds(self.status(), "python.torch", "fail", "Python 3.11", "is gone")

    def test_no_secret_of_the_shell_reaches_the_facts(self):
        self.distro.append(BASHRC, "export HF_TOKEN=s3cret LD_LIBRARY_PATH=/opt\n")
        self.assertNotIn("s3cret", self.pc.on_windows("--json").out)


class Libraries(PCTest):
    def setUp(self):
        super().setUp()
        self.env = Environment(self.distro)

    def test_only_an_older_toolkit_harms_torchs_own_libraries(self):
        self.env.torch("2.4.0", "12.1", "9.1.0.70")
        self.distro.append(BASHRC, "export LD_LIBRARY_PATH=/usr/local/cuda/lib64\n")
        full_toolkit(self.distro, "12.0")
        check = self.finds(self.status(), "python.torch", "fail", "libnvJitLink.so.12", "line 3")
        self.assertNotIn("libcublas", check["summary"] + check["detail"])  # its RPATH comes first
        full_toolkit(self.distro, "12.6")
        self.finds(self.status(), "python.torch", "ok")

    def test_tensorflow_that_misses_its_wheels(self):
        folders = self.env.wheels("12.3", "8.9.7.29")
        self.env.compiler_wheel()
        self.env.tensorflow("2.16.1", "12.3", "8", folders=folders)
        self.follow_advice(self.finds(self.status(), "python.tensorflow", "fail", "although"))
        self.assertEqual(self.alarms(self.status()), [])
        self.distro.write(BASHRC, "")
        self.finds(self.status("--env", self.env.root), "python.tensorflow", "ok")

    def test_an_activation_that_runs_commands_is_not_judged(self):
        self.env.wheels("12.3", "8.9.7.29")
        self.env.tensorflow("2.16.1", "12.3", "8")
        self.distro.write(BASHRC, "")
        self.distro.append(f"{self.env.root}/bin/activate", "export LD_LIBRARY_PATH=$(find_them)\n")
        self.finds(self.status("--env", self.env.root), "python.tensorflow", "skip", "Activate")

    def test_tensorflow_on_a_toolkit(self):
        self.env.tensorflow("2.13.0", "11.8", "8")
        full_toolkit(self.distro, "12.6")
        self.finds(self.status(), "python.tensorflow", "fail", "libcudart.so.11.0",
                   "libcudnn.so.8", "wslcuda install tensorflow=2.13 --env /home/me/ml")
        root = full_toolkit(self.distro, "11.8")
        cudnn(self.distro, root, "8.2.1")
        self.finds(self.status(), "python.tensorflow", "fail", "although")
        self.exits(self.pc.in_distro("fix", "python.tensorflow", "--yes"), 1, "has not cleared")
        self.finds(self.status(), "python.tensorflow", "warn", "cuDNN 8.6", "8.2.1")

    def test_jax(self):
        self.env.jax("0.6.2")
        self.finds(self.status(), "python.jax", "warn", "CPU-only", "'jax[cuda12]==0.6.2'")
        self.env.jax("0.6.2", plugin="0.6.2")
        self.finds(self.status(), "python.jax", "fail", "libcudart.so.12")
        self.env.wheels("12.9", "9.10.2.21")
        self.env.compiler_wheel()
        self.assertEqual(self.alarms(self.status()), [])
        self.env.package("jax-cuda12-pjrt", "0.6.0")
        self.finds(self.status(), "python.jax", "warn", "does not match jaxlib 0.6.2")

    def test_a_package_that_wants_cudnn_8(self):
        self.env.torch("2.8.0", "12.8")
        self.env.package("ctranslate2", "4.4.0")
        self.finds(self.status(), "cudnn.installed", "warn", "libcudnn_ops_infer.so.8")

    def test_python_started_in_the_source_tree(self):
        self.env.tensorflow("2.18.0", "12.5", "9", folders=self.env.wheels("12.5", "9.3.0.75"))
        self.env.compiler_wheel()
        self.distro.write("/home/me/tensorflow/tensorflow/__init__.py", "")
        self.assertEqual(self.alarms(self.distro_status()), [])
        self.finds(self.distro_status(cwd="/home/me/tensorflow"), "python.tensorflow", "warn",
                   "Leave the source tree")


class NativeWindows(PCTest):
    CUDA = "Program Files/NVIDIA GPU Computing Toolkit/CUDA/v11.8"

    def write(self, name, text=""):
        (self.windows.c / name).parent.mkdir(parents=True, exist_ok=True)
        (self.windows.c / name).write_text(text)

    def tensorflow(self, version):
        self.write("pc/py/python.exe")
        self.write(f"pc/py/Lib/site-packages/tensorflow-{version}.dist-info/METADATA")
        self.write("pc/py/Lib/site-packages/tensorflow/python/platform/build_info.py",
                   "build_info = OrderedDict([('cuda_version', '64_112'), "
                   "('cudnn_version', '64_8'), ('is_cuda_build', True)])")

    def setUp(self):
        super().setUp()
        self.write(f"{self.CUDA}/bin/nvcc.exe")
        self.write(f"{self.CUDA}/include/crt/host_config.h",
                   "#if _MSC_VER < 1910 || _MSC_VER >= 1940\r\n\r\n"
                   "#error -- unsupported Microsoft Visual Studio version!\r\n")

    def test_visual_studio_against_the_header(self):
        self.finds(self.status(), "host.toolkit", "ok", "CUDA 11.8", "not found")
        tools = "Program Files/Microsoft Visual Studio/2022/Community/VC/Tools/MSVC"
        self.write(f"{tools}/14.40.33807/cl")
        self.finds(self.distro_status(), "host.toolkit", "warn", "MSVC 19.40", "14.39")
        self.write(f"{tools}/14.38.33130/cl")
        self.finds(self.status(), "host.toolkit", "ok", "accepts Visual Studio 2022 (MSVC 19.38)")

    def test_tensorflow_needs_its_dlls_on_path(self):
        self.tensorflow("2.10.1")
        path = {"WINEPATH": rf"C:\pc\py;C:\{self.CUDA}\bin".replace("/", "\\")}
        self.write(f"{self.CUDA}/bin/cudart64_110.dll")
        self.finds(self.status(env=path), "host.toolkit", "warn", "find cudnn64_8.dll on PATH")
        self.write(f"{self.CUDA}/bin/cudnn64_8.dll")
        self.finds(self.status(env=path), "host.toolkit", "ok", "AVX2")

    def test_tensorflow_after_2_10(self):
        self.tensorflow("2.12.0")
        self.finds(self.status("--env", r"C:\pc\py"), "host.toolkit", "warn", "2.10", "WSL")
