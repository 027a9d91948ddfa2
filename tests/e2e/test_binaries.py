"""Packages and programs, judged by their binaries."""

import json
import os
import time

from sim.binaries import TORCH, binary, wheel
from sim.software import MULTIARCH, Environment, glibc_headers, library

from .case import PCTest

BASHRC = "/home/me/.bashrc"
CUDART = ("libcudart.so.12",)


class BinariesTest(PCTest):
    def system_has_cuda(self):
        self.distro.write(f"{MULTIARCH}/libcudart.so.12", library("libcudart.so.12"))

    def packages(self, status, *parts):
        return self.finds(self.distro_status("--local"), "python.packages", status, *parts)


class Packages(BinariesTest):
    def setUp(self):
        super().setUp()
        self.env = Environment(self.distro)

    def torch(self, **options):
        self.env.torch("2.8.0", "12.8")
        self.distro.write(f"{self.env.site}/torch/lib/libtorch_cpu.so",
                          binary("libtorch_cpu.so", **options))

    def test_an_unknown_extension_against_torchs_symbols_and_cuda(self):
        self.torch(defines=("_ZN3c105ErrorE2",))
        needs = (*TORCH, "libtorch_cpu.so")
        wheel(self.env, "splat", "1.0", {"splat/_C.so": dict(
            needs=needs, calls=("_ZN3c105ErrorE2", "PyLong_FromLong"), kernels="sm_86")})
        self.packages("ok", "splat 1.0")
        # The two names have hashes that differ only in the bit that a library's table drops.
        wheel(self.env, "splat", "1.0", {"splat/_C.so": dict(needs=needs,
                                                             calls=("_ZN3c105ErrorE3",))})
        check = self.packages("fail", "another PyTorch than PyTorch 2.8.0+cu128",
                              "undefined symbol: _ZN3c105ErrorE3", "--no-binary splat splat==1.0")
        self.assertIsNone(check["repair"], "fix must not ask an index for an unknown name")
        wheel(self.env, "splat", "1.0", {"splat/_C.so": dict(
            needs=("libtorch_cuda.so", "libcudart.so.13"))})
        report = self.distro_status("--local")
        check = self.finds(report, "python.packages", "fail", "libcudart.so.13", "for CUDA 12.8")
        self.distro.write("/home/me/report.json", json.dumps(report))
        self.assertIn(check, self.distro_status("--replay", "report.json")["checks"])

    def test_plug_ins_variants_and_torchs_libraries_are_details(self):
        self.torch()
        wheel(self.env, "splat", "1.0", {
            "splat/_sm80.so": dict(needs=CUDART, kernels="sm_80"),
            "splat/_sm90.so": dict(needs=CUDART, kernels="sm_90a"),
            "splat/libcore_cu11.so": dict(needs=("libcudart.so.11.0",)),
            "splat/libcore_cu12.so": dict(needs=CUDART),
            "splat/_trt.so": dict(needs=(*CUDART, "libnvinfer.so.10"))})
        wheel(self.env, "tables", "3.0", {"tables/_core.so": {},
                                          "tables/libgpu.so": dict(needs=("libcudart.so.13",))})
        self.packages("ok", "only if torch is imported first", "_sm90.so is only for other GPUs",
                      "lacks libnvinfer.so.10", "tables 3.0 goes without its libgpu.so")
        self.pc.gpu(cards=[("7.5", 0, "RTX 2060")])
        self.packages("fail", "splat 1.0", "no kernels for compute capability 7.5")

    def test_libraries_of_wheels_are_found_only_by_those_that_look(self):
        module = {"splat/_C.so": dict(needs=CUDART)}
        wheel(self.env, "splat", "1.0", module)
        self.packages("fail", "needs CUDA 12", "nvidia-cuda-runtime-cu12", "install cuda=12")
        self.env.wheels("12.8", "9.10.2.21")
        wheel(self.env, "splat", "1.0", module, "nvidia-cuda-runtime-cu12")
        self.packages("ok")
        wheel(self.env, "splat", "1.0", module)
        self.follow_advice(self.packages("fail", "although they are installed"))
        self.packages("ok")

    def test_a_system_library_is_not_taken_from_a_strangers_wheel(self):
        self.system_has_cuda()
        wheel(self.env, "other", "1.0", {"other/libnuma.so.1": {}})
        module = {"splat/_C.so": dict(needs=(*CUDART, "libnuma.so.1"))}
        wheel(self.env, "splat", "1.0", module)
        self.packages("fail", "does not find libnuma.so.1", "libnuma1")
        wheel(self.env, "splat", "1.0", module, "other>=1")
        self.packages("ok")

    def test_a_new_glibc_opens_no_library_that_needs_an_executable_stack(self):
        self.system_has_cuda()
        marked = dict(needs=CUDART, flags=("-z", "execstack"))
        wheel(self.env, "splat", "1.0", {"splat/_C.so": dict(needs=("libcore.so",)),
                                         "splat/libcore.so": marked})
        glibc_headers(self.distro, 40)
        self.packages("ok")
        glibc_headers(self.distro, 41)
        self.follow_advice(self.packages("fail", "libcore.so needs an executable stack", "2.41"))
        self.packages("ok")
        self.exits(self.pc.in_distro("undo", "--yes"), 0)
        wheel(self.env, "splat", "1.0", {"splat/_C.so": dict(needs=CUDART),
                                         "splat/libextra.so": marked})
        self.packages("ok", "without its libextra.so")
        self.torch(flags=("-z", "execstack"))
        self.finds(self.distro_status("--local"), "python.torch", "fail", "libtorch_cpu.so needs")

    def test_a_nightly_torch_needs_no_row(self):
        self.env.torch("2.99.0.dev1", "12.8")
        rpath = "-Wl,--disable-new-dtags,-rpath,$ORIGIN/../../nvidia/nccl/lib"
        self.distro.write(f"{self.env.site}/torch/lib/libtorch_cuda.so", binary(
            "libtorch_cuda.so", ("libnccl.so.2",), calls=("ncclNew",), kernels="sm_90 compute_90",
            flags=(rpath,)))
        self.env.package("torch", "2.99.0.dev1+cu128", "nvidia-nccl-cu12==2.30.1")
        wheel(self.env, "nvidia-nccl-cu12", "2.30.1", {"nvidia/nccl/lib/libnccl.so.2": {}})
        wheel(self.env, "splat", "1.0", {"splat/_C.so": dict(needs=TORCH)})
        report = self.distro_status("--local")
        self.finds(report, "python.torch", "fail", "no kernels for compute capability 8.9")
        self.finds(report, "python.packages", "skip", "waits for PyTorch")
        self.pc.gpu(cards=[("12.0", 0, "RTX 5070")])
        self.finds(self.distro_status("--local"), "python.torch", "fail", "needs ncclNew",
                   "--force-reinstall", "nvidia-nccl-cu12==2.30.1", "first run is slow")

    def test_a_descriptor_adds_what_no_binary_tells(self):
        wheel(self.env, "cupy-cuda13x", "14.0.1", {"cupy/_core/core.so": {}})
        self.packages("fail", "cupy-cuda13x 14.0.1 needs CUDA 13", "libnvrtc.so.13")
        self.pc.gpu(driver="566.36", cuda=12070)
        newer = binary("libz.so.1", defines=("work",), version="ZLIB_9")
        self.distro.write(f"{self.env.site}/triton/_C/libz.so.1",
                          binary("libz.so.1", version="ZLIB_1"))
        wheel(self.env, "triton", "3.4.0", {"triton/_C/libtriton.so": dict(
            calls=("work",), linked_with=(("libz.so.1", newer),), flags=("-Wl,-rpath,$ORIGIN",))})
        self.packages("fail", "runs CUDA only up to 12.7", "libtriton.so needs ZLIB_9")

    def test_a_cut_or_garbled_binary_is_unknown(self):
        self.system_has_cuda()
        whole = binary("_C.so", CUDART, kernels="sm_90a")
        for content in (whole[:-100], whole.replace(b"\x50\xed\x55\xba", b"\x50\xed\x55\xbb")):
            wheel(self.env, "splat", "1.0", {"splat/_C.so": content})
            self.packages("skip", "cut or garbled")

    def test_an_egg_and_an_editable_tree(self):
        module = binary("_C.so", CUDART)
        self.distro.write(f"{self.env.site}/old-0.1-py3.11-linux-x86_64.egg/old/_C.so", module)
        self.distro.write("/home/me/my splat/splat/_C.so", module)
        wheel(self.env, "splat", "1.0", {"__editable__.splat.pth": "/home/me/my splat\n"})
        self.distro.write(f"{self.env.site}/splat-1.0.dist-info/direct_url.json", json.dumps(
            {"url": "file:///home/me/my%20splat", "dir_info": {"editable": True}}))
        self.packages("fail", "old 0.1 needs CUDA 12", "splat 1.0 needs CUDA 12")

    def test_the_cache_follows_each_change_and_may_be_garbled(self):
        self.system_has_cuda()
        wheel(self.env, "splat", "1.0", {"splat/_C.so": dict(needs=CUDART, kernels="sm_86")})
        for number in range(100):
            self.env.package(f"filler{number}", "1.0")
        time.sleep(0.1)  # what has just changed is not stored
        first = self.packages("ok")
        cache, = self.distro.path("/home/me/.cache/wslcuda/binaries").iterdir()
        stored = cache.read_bytes()
        self.assertEqual(self.packages("ok"), first)
        for garbled in (stored.replace(b"sm_86", b"sm_90"), stored[:len(stored) // 2]):
            cache.write_bytes(garbled)
            self.assertEqual(self.packages("ok"), first)
            self.assertNotEqual(cache.read_bytes(), garbled)
        module = self.distro.path(f"{self.env.site}/splat/_C.so")
        before = module.stat()
        module.write_bytes(binary("_C.so", CUDART, kernels="sm_90"))
        os.utime(module, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(module.stat().st_size, before.st_size)
        self.packages("fail", "sm_90")


class Conda(BinariesTest):
    def conda(self, name, files, *depends):
        for path, content in files.items():
            self.distro.write(f"{self.env.root}/{path}", content, 0o755)
        self.distro.write(f"{self.env.root}/conda-meta/{name}-1.0-h0_0.json",
                          json.dumps({"depends": depends, "files": list(files)}))

    def test_a_program_with_its_library_and_an_old_libstdcxx(self):
        self.env = Environment(self.distro, conda=True)
        near = ("-Wl,--disable-new-dtags,-rpath,$ORIGIN/../lib",)
        old, new = (binary("libstdc++.so.6", defines=("work",), version=version)
                    for version in ("GLIBCXX_3.4.29", "GLIBCXX_3.4.32"))
        self.conda("cuda-cudart", {"lib/libcudart.so.12": library("libcudart.so.12")})
        self.conda("libstdcxx", {"lib/libstdc++.so.6": old})
        self.conda("libserve", {"lib/libserve.so": binary(
            "libserve.so", CUDART, calls=("work",), linked_with=(("libstdc++.so.6", new),))})
        self.conda("serve", {"bin/serve": binary("serve", ("libserve.so",), flags=near)},
                   "libserve 1.0 h0_0")
        check = self.packages("fail", "serve 1.0 cannot be loaded", "GLIBCXX_3.4.32",
                              "libstdcxx-ng>=13.2")
        self.assertNotIn("libserve 1.0", check["summary"] + check["detail"])
        self.conda("libstdcxx", {"lib/libstdc++.so.6": new})
        self.packages("ok", "serve 1.0")

    def test_torch_with_an_mkl_that_lacks_its_symbol(self):
        self.env = Environment(self.distro, conda=True)
        self.env.torch("2.1.2", "12.1")
        self.distro.write(f"{self.env.site}/torch/lib/libtorch_cpu.so",
                          binary("libtorch_cpu.so", calls=("iJIT_NotifyEvent",)))
        self.finds(self.distro_status("--local"), "python.torch", "fail", "iJIT_NotifyEvent",
                   "'mkl<2024.1'")


class Inspect(BinariesTest):
    def test_a_library_from_either_side(self):
        made = binary("libk.so", CUDART, kernels="sm_86 compute_86")
        self.distro.write("/home/me/my tool/libk.so", made)
        self.exits(self.pc.in_distro("inspect", "my tool/libk.so"), 1,
                   "libcudart.so.12: not found", "wslcuda install cuda=12")
        self.system_has_cuda()
        (self.windows.c / "pc/libk.so").write_bytes(made)
        for path in (r"C:\pc\libk.so", "~/my tool/libk.so"):
            report = self.exits(self.pc.on_windows("inspect", path, "--json"), 0).json
            self.assertEqual(report["verdict"], "ok")
            self.assertEqual(report["code"]["kernels"][0]["groups"][0]["targets"],
                             ["sm_86", "compute_86"])
        self.pc.gpu(cards=[("7.5", 0, "RTX 2060")])
        self.exits(self.pc.in_distro("inspect", "my tool/libk.so"), 1, "ARCHITECTURES=75")

    def test_what_is_no_binary(self):
        for content, cause in [("#!/bin/sh\n", "is a script"), ("MZ\0\0", "no program"),
                               ("", "no program"), (library("libk.so")[:999], "cut or garbled")]:
            self.distro.write("/home/me/file", content)
            self.exits(self.pc.in_distro("inspect", "file"), 2, cause)
        os.mkfifo(self.distro.path("/home/me/pipe"))
        self.exits(self.pc.in_distro("inspect", "pipe"), 2, "is no file")
        self.exits(self.pc.in_distro("inspect", "nothing"), 2, "does not exist")

    def test_ollama_takes_the_plug_in_that_loads(self):
        self.distro.write("/usr/local/bin/ollama", binary("ollama"), 0o755)
        self.exits(self.pc.in_distro("inspect", "ollama"), 0, "no GPU code")
        home = "/usr/local/lib/ollama"
        self.distro.write(f"{home}/libggml-base.so", library("libggml-base.so"))
        for major in (12, 13):
            self.distro.write(f"{home}/cuda_v{major}/libggml-cuda.so", binary(
                "libggml-cuda.so", ("libggml-base.so", f"libcudart.so.{major}"), kernels="sm_89"))
        self.distro.write(f"{home}/cuda_v12/libcudart.so.12", library("libcudart.so.12"))
        self.exits(self.pc.in_distro("inspect", "ollama"), 0, "ollama runs here",
                   "cuda_v12/libcudart.so.12", "lacks libcudart.so.13")

    def test_it_names_the_line_behind_an_older_copy(self):
        old, new = (binary("libcudart.so.12", defines=names, version="libcudart.so.12")
                    for names in (("cudaOld",), ("cudaOld", "cudaNew")))
        self.distro.write("/opt/old/libcudart.so.12", old)
        self.distro.write(f"{MULTIARCH}/libcudart.so.12", new)
        self.distro.append(BASHRC, "export LD_LIBRARY_PATH=/opt/old\n")
        self.distro.write("/home/me/libk.so", binary("libk.so", calls=("cudaNew",),
                                                     linked_with=(("libcudart.so.12", new),)))
        self.exits(self.pc.in_distro("inspect", "libk.so"), 1, "needs cudaNew",
                   "Take /opt/old off LD_LIBRARY_PATH in line")
