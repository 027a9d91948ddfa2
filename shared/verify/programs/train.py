"""Usage: train.py FRAMEWORK. Takes one training step of a small convolutional network on the GPU.

It runs in the user's Python, from 3.5 on, and tells wslcuda how far it got."""

import importlib
import sys
from typing import Any, Callable, Tuple

BATCH, SIDE, CHANNELS, FILTERS, CLASSES = 32, 16, 3, 8, 10
LEARNING_RATE = 0.01
Losses = Tuple[float, float]  # before the step, and after it


def tell(key: str, value: object) -> None:
    print("\nwslcuda:%s %s" % (key, " ".join(str(value).split())), flush=True)


def pinned_if_possible(pin: Callable[[], Any], unpinned: Any) -> Any:
    """WSL limits pinned memory, and training works without it."""
    try:
        return pin()
    except RuntimeError as error:
        tell("pinned_error", error)
        return unpinned


def gpu_of_torch(torch: Any) -> Any:
    tell("device", torch.cuda.get_device_name(0))
    return "cuda:0"


def step_of_torch(torch: Any, device: Any) -> Losses:
    torch.manual_seed(0)
    layers = torch.nn
    network = layers.Sequential(
        layers.Conv2d(CHANNELS, FILTERS, 3, padding=1), layers.ReLU(), layers.Flatten(),
        layers.Linear(FILTERS * SIDE * SIDE, CLASSES)).to(device)
    batch = torch.randn(BATCH, CHANNELS, SIDE, SIDE)
    images = pinned_if_possible(batch.pin_memory, batch).to(device, non_blocking=True)
    labels = (torch.arange(BATCH) % CLASSES).to(device)
    optimizer = torch.optim.SGD(network.parameters(), lr=LEARNING_RATE)
    loss = layers.functional.cross_entropy(network(images), labels)
    loss.backward()
    optimizer.step()
    return loss.item(), layers.functional.cross_entropy(network(images), labels).item()


def sample_problem() -> Any:
    """Images, one-hot labels, and the weights of the two layers."""
    numpy = importlib.import_module("numpy")
    random = numpy.random.RandomState(0)
    arrays = (random.randn(BATCH, SIDE, SIDE, CHANNELS),
              numpy.eye(CLASSES)[numpy.arange(BATCH) % CLASSES],
              random.randn(3, 3, CHANNELS, FILTERS) * 0.1,
              random.randn(FILTERS * SIDE * SIDE, CLASSES) * 0.01)
    return [array.astype("float32") for array in arrays]


def gpu_of_tensorflow(_: Any) -> Any:
    devices = importlib.import_module("tensorflow.python.client.device_lib").list_local_devices()
    gpus = [device for device in devices if device.device_type == "GPU"]
    if not gpus:
        raise RuntimeError("TensorFlow lists no GPU")
    tell("device", gpus[0].physical_device_desc.partition("name: ")[2].partition(",")[0])
    return "/device:GPU:0"


def step_of_tensorflow(tensorflow: Any, device: Any) -> Losses:
    """A graph runs in every release. TensorFlow feeds it through pinned memory by itself."""
    tf = getattr(getattr(tensorflow, "compat", None), "v1", tensorflow)
    images, labels, kernel, dense = sample_problem()
    with tf.Graph().as_default():
        fed = tf.placeholder(tf.float32, images.shape)
        with tf.device(device):
            features = tf.nn.relu(tf.nn.conv2d(fed, tf.Variable(kernel), [1, 1, 1, 1], "SAME"))
            logits = tf.matmul(tf.reshape(features, [BATCH, -1]), tf.Variable(dense))
            loss = -tf.reduce_sum(labels * tf.nn.log_softmax(logits)) / BATCH
            step = tf.train.GradientDescentOptimizer(LEARNING_RATE).minimize(loss)
        config = tf.ConfigProto(allow_soft_placement=False)
        config.gpu_options.allow_growth = True
        with tf.Session(config=config) as session:
            session.run(tf.global_variables_initializer())
            before = session.run(loss, {fed: images})
            session.run(step, {fed: images})
            after = session.run(loss, {fed: images})
    # From 2.11 Keras compiles its optimizers with XLA, which needs libdevice.
    if tuple(map(int, tensorflow.__version__.split(".")[:2])) >= (2, 11):
        with tensorflow.device(device):
            compiled = tensorflow.function(tensorflow.exp, jit_compile=True)
            compiled(tensorflow.constant(dense)).numpy()
    return float(before), float(after)


def gpu_of_jax(jax: Any) -> Any:
    gpu = jax.devices("gpu")[0]
    tell("device", gpu.device_kind)
    return gpu


def step_of_jax(jax: Any, device: Any) -> Losses:
    images, labels, kernel, dense = sample_problem()
    memories = device.addressable_memories() if hasattr(device, "addressable_memories") else []
    if "pinned_host" in [memory.kind for memory in memories]:
        place = jax.sharding.SingleDeviceSharding
        batch = images
        images = jax.device_put(
            pinned_if_possible(
                lambda: jax.device_put(batch, place(device, memory_kind="pinned_host")), batch),
            place(device, memory_kind=device.default_memory().kind))
    images, labels, weights = jax.device_put((images, labels, [kernel, dense]), device)

    def loss_of(both: Any) -> Any:
        features = jax.nn.relu(jax.lax.conv_general_dilated(
            images, both[0], (1, 1), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC")))
        return -(labels * jax.nn.log_softmax(features.reshape(BATCH, -1) @ both[1])).sum() / BATCH

    measure = jax.jit(jax.value_and_grad(loss_of))
    before, slopes = measure(weights)
    after, _ = measure([old - LEARNING_RATE * slope for old, slope in zip(weights, slopes)])
    return float(before), float(after)


FRAMEWORKS = {"torch": (gpu_of_torch, step_of_torch),
              "tensorflow": (gpu_of_tensorflow, step_of_tensorflow),
              "jax": (gpu_of_jax, step_of_jax)}


def main(name: str) -> None:
    find_gpu, take_step = FRAMEWORKS[name]
    tell("stage", "import")
    framework = importlib.import_module(name)
    tell("stage", "start")
    gpu = find_gpu(framework)
    tell("stage", "run")
    before, after = take_step(framework, gpu)
    tell("results", 1)
    tell("wrong", 0 if 0 < after < before < 100 else 1)
    tell("stage", "done")


if __name__ == "__main__":
    main(sys.argv[1])
