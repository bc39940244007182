"""The peak memory of `factive predict --pairs` as the file grows.

    python benchmarks/streaming.py

A tiny random encoder stands in for the real one, with which a million pairs take hours.
"""

import sys
import tempfile
from pathlib import Path

from ratings import run

sys.path.append(str(Path(__file__).parents[1] / "tests"))

PREPARE = """
import sys, factive, tiny_encoders
folder, lexicon = sys.argv[1], factive.load_lexicon()
encoder = str(tiny_encoders.save_encoder(f"{folder}/encoder"))
factive.train(lexicon[::50], f"{folder}/model", encoder=encoder)
for size in map(int, sys.argv[2:]):
    pairs = lexicon[["antecedent", "consequent"]].sample(size, replace=True, random_state=0)
    pairs.to_csv(f"{folder}/{size}.csv", index=False)
"""
SIZES = (10_000, 100_000, 1_000_000)

with tempfile.TemporaryDirectory() as folder:
    # In a process of its own, since a child starts with its parent's peak.
    run(sys.executable, "-c", f"import sys; sys.path += {sys.path!r}{PREPARE}", folder, *SIZES)
    for size in SIZES:
        options = ("--pairs", f"{folder}/{size}.csv", "--model", f"{folder}/model")
        output = Path(folder, "scored.csv")
        seconds, _, peak = run(sys.executable, "-m", "factive", "predict", *options, "-o", output)
        print(f"{size:9,} pairs {seconds:5.0f} s {peak:5.0f} MB", flush=True)
