"""Usage: bench_explain.py BUILD_FOLDER. Times explain on logs of 100 MB."""

import subprocess
import sys
import tempfile
from pathlib import Path

from bench import QUIET, medians

SIZE = 100 << 20
END = "RuntimeError: Failed to find C compiler.\n"
STEP = ("2026-01-01 10:00:00,123 INFO trainer.py:88] epoch 3 step {0} loss=2.{0} device=cuda:0\n"
        ' File "/home/me/ml/lib/python3.12/site-packages/torch/nn/modules/module.py", line {0}\n')
LOGS = [("a training log", STEP, "utf-8"), ("the same in UTF-16", STEP, "utf-16"),
        ("nothing but errors", "RuntimeError: CUDA error: out of memory in step {0}\n", "utf-8")]

with tempfile.TemporaryDirectory() as home:
    log = Path(home, "run.log")
    for title, line, encoding in LOGS:
        block = "".join(map(line.format, range(1000)))
        log.write_text(block * (SIZE // len(block.encode(encoding))) + END, encoding)
        words = [f"{sys.argv[1]}/bin/wslcuda", "explain", log]
        [took] = medians(5, lambda: subprocess.run(words, env={"HOME": home}, check=True, **QUIET))
        print(f"explain, 100 MB of {title}: {took / 1000:.2f} s", flush=True)
