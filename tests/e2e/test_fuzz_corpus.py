import subprocess
import tempfile
import unittest
from pathlib import Path

from fuzz import corpus
from sim.workshop import Workshop


class FuzzCorpus(unittest.TestCase):
    NEEDS = ("sanitized",)

    def replay(self, *args):
        program = Workshop.current.build / "sanitized/tests/fuzz/fuzz_replay"
        result = subprocess.run([program, *args], capture_output=True, text=True, errors="replace")
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def test_every_target_has_inputs(self):
        self.assertEqual(sorted(self.replay().split()), corpus.targets())

    def test_each_input_and_its_cuts_pass_under_the_sanitizers(self):
        for target in corpus.targets():
            with self.subTest(target), tempfile.TemporaryDirectory() as folder:
                paths = corpus.unpack(target, Path(folder))
                for whole in list(paths):
                    content = whole.read_bytes()
                    for size in range(0, len(content), len(content) // 40 + 1):
                        paths.append(whole.with_suffix(f".{size}"))
                        paths[-1].write_bytes(content[:size])
                self.assertEqual(self.replay(target, *paths), f"replayed {len(paths)}\n")
