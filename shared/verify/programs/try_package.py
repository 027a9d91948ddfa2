"""Usage: try_package.py DESCRIPTOR MODULE plain|preloaded [LIBRARY...]

Makes the shortest real GPU call of a package, then opens the libraries that a longer one would.
It runs in the user's Python, in an empty folder, and tells wslcuda how far it got."""

import ctypes
import importlib.util
import os
import sys
import traceback
from importlib import import_module
from typing import Any

from train import tell

# One Conv node, which takes x and w and gives y.
CONVOLUTION_MODEL = bytes.fromhex(
    "08073a350a0f0a01780a01771201792204436f6e761201675a090a017812040a0208015a090a0177"
    "12040a02080162090a017912040a0208014202100d")
# A kernel from an earlier run would hide a missing compiler.
CACHE_VARIABLES = ("TRITON_CACHE_DIR", "TORCHINDUCTOR_CACHE_DIR", "TORCH_EXTENSIONS_DIR",
                   "CUPY_CACHE_DIR", "FLASHINFER_WORKSPACE_BASE")
# With these a package would do the work on the CPU, or uncompiled, and say nothing.
FALL_BACK_VARIABLES = ("TORCHDYNAMO_DISABLE", "TORCH_COMPILE_DISABLE",
                       "TORCHDYNAMO_SUPPRESS_ERRORS", "NUMBA_ENABLE_CUDASIM")


def require(condition: object, complaint: str = "it gave a wrong result") -> None:
    if not condition:
        raise RuntimeError(complaint)


def ones(*shape: int, kind: str = "float32") -> Any:
    torch = import_module("torch")
    return torch.ones(*shape, device="cuda", dtype=getattr(torch, kind))


def require_ones(tensor: Any) -> None:
    require(tensor.is_cuda, "it fell back to the CPU")
    require((tensor.float() - 1).abs().max().item() < 0.01)


def take_adam_step(optimizer_class: Any) -> None:
    parameter = import_module("torch").nn.Parameter(ones(10, 10))
    optimizer = optimizer_class([parameter])
    parameter.sum().backward()
    optimizer.step()
    require(parameter.max().item() < 1, "its step changed nothing")


def try_torchvision(torchvision: Any) -> None:
    boxes = ones(2, 4).cumsum(1)
    require(len(torchvision.ops.nms(boxes, ones(2), 0.5).tolist()) == 1)


def try_torchaudio(torchaudio: Any) -> None:
    coefficients = ones(2) / ones(2).cumsum(0)
    require_ones(torchaudio.functional.lfilter(ones(8), coefficients, coefficients))


def try_xformers(_: Any) -> None:
    query = ones(1, 8, 1, 64, kind="half")
    require_ones(import_module("xformers.ops").memory_efficient_attention(query, query, query))


def try_flash_attn(flash_attn: Any) -> None:
    query = ones(1, 8, 1, 64, kind="half")
    require_ones(flash_attn.flash_attn_func(query, query, query))


def try_triton(_: Any) -> None:
    values = ones(4)
    tell("stage", "compile")
    require_ones(import_module("torch").compile(lambda x: x * 2 - 1, fullgraph=True)(values))


def try_bitsandbytes(bitsandbytes: Any) -> None:
    take_adam_step(bitsandbytes.optim.Adam)


def try_vllm(_: Any) -> None:
    result = ones(1, 64, kind="half") * 0
    import_module("vllm._custom_ops").rms_norm(
        result, ones(1, 64, kind="half"), ones(64, kind="half"), 1e-6)
    require_ones(result)


def try_flashinfer(flashinfer: Any) -> None:
    values, weights = ones(1, 64, kind="half"), ones(64, kind="half")
    tell("stage", "compile")
    require_ones(flashinfer.norm.rmsnorm(values, weights))


def try_llama_cpp_python(llama_cpp: Any) -> None:
    require(llama_cpp.llama_supports_gpu_offload(), "it would run every model on the CPU")


def try_onnxruntime_gpu(onnxruntime: Any) -> None:
    """It lists the provider and gives right results even when it cannot start CUDA."""
    provider = "CUDAExecutionProvider"
    session = onnxruntime.InferenceSession(CONVOLUTION_MODEL, providers=[provider])
    square = import_module("numpy").ones((1, 1, 2, 2), "f")
    require(session.run(None, {"x": square, "w": square})[0].item() == 4)
    require(session.get_providers()[0] == provider, "the session fell back to the CPU")


def try_ctranslate2(ctranslate2: Any) -> None:
    require(ctranslate2.get_cuda_device_count() > 0, "it sees no GPU, and would use the CPU")
    numpy = import_module("numpy")
    array = numpy.ones(4, "f")
    on_gpu = ctranslate2.StorageView.from_array(array).to_device(ctranslate2.Device.cuda)
    require(numpy.array(on_gpu.to_device(ctranslate2.Device.cpu)).sum() == 4)


def try_cupy(cupy: Any) -> None:
    require(int((cupy.arange(4) ** 2).sum()) == 14)
    require(float((cupy.ones((2, 2)) @ cupy.ones((2, 2))).sum()) == 8)


def try_numba_cuda(cuda: Any) -> None:
    def set_first(array: Any) -> None:
        array[0] = 7

    array = cuda.to_device(import_module("numpy").zeros(1))
    tell("stage", "compile")
    cuda.jit(set_first)[1, 1](array)
    require(array.copy_to_host()[0] == 7)


def try_paddlepaddle_gpu(paddle: Any) -> None:
    paddle.set_device("gpu")
    result = paddle.nn.functional.conv2d(paddle.ones([1, 1, 2, 2]), paddle.ones([1, 1, 2, 2]))
    require(result.place.is_gpu_place(), "it fell back to the CPU")
    require(result.numpy().item() == 4)


def try_tensorrt(tensorrt: Any) -> None:
    builder = tensorrt.Builder(tensorrt.Logger())
    # Releases that still have this flag refuse a network without it.
    flag = getattr(tensorrt.NetworkDefinitionCreationFlag, "EXPLICIT_BATCH", None)
    network = builder.create_network(0 if flag is None else 1 << int(flag))
    layer = network.add_activation(network.add_input("x", tensorrt.float32, (1, 1, 2, 2)),
                                   tensorrt.ActivationType.RELU)
    network.mark_output(layer.get_output(0))
    tell("stage", "compile")
    engine = builder.build_serialized_network(network, builder.create_builder_config())
    require(engine is not None, "it could not build an engine for this GPU")


def try_deepspeed(_: Any) -> None:
    tell("stage", "compile")
    take_adam_step(import_module("deepspeed.ops.adam").FusedAdam)


def try_cudf(cudf: Any) -> None:
    require(cudf.Series([1, 2, 3]).sum() == 6)


def import_after_preloading(module: str) -> Any:
    """Loads NVIDIA's wheels in the ways that are documented for packages that do not find them."""
    if importlib.util.find_spec("torch"):
        import_module("torch")
        tell("preloaded_by", "import torch")
        return import_module(module)
    package = import_module(module)
    package.preload_dlls()
    tell("preloaded_by", module + ".preload_dlls()")
    return package


def open_library(name: str) -> None:
    if hasattr(os, "add_dll_directory"):
        # As C code does it. Python's own search leaves out PATH.
        ctypes.CDLL(name, winmode=0)
    else:
        ctypes.CDLL(name)


def main(descriptor: str, module: str, way: str, *libraries: str) -> None:
    for name in CACHE_VARIABLES:
        os.environ[name] = os.path.abspath(name.lower())
    for name in FALL_BACK_VARIABLES:
        os.environ.pop(name, None)
    tell("stage", "import")
    package = import_after_preloading(module) if way == "preloaded" else import_module(module)
    tell("stage", "run")
    globals()["try_" + descriptor.replace("-", "_")](package)
    for library in libraries:
        open_library(library)
    tell("results", 1)
    tell("stage", "done")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except Exception as error:
        # wslcuda quotes one line, and many of these errors take several.
        traceback.print_exc()
        sys.exit("%s: %s" % (type(error).__name__, " ".join(str(error).split())))
