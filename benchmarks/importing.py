"""Time `factive import` on made-up results in each format, and take its peak memory.

    python benchmarks/importing.py [--ratings 400000 4000000] [NAME...]

Each participant gives 100 ratings: of 10,000 items, or of the same 100 in the wide formats.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from platform_files import WRITERS, sittings

EACH = 100
WIDE = ("wide.csv", "qualtrics.csv")


def measure(name: str, ratings: int, folder: Path) -> str:
    path = folder / name
    WRITERS[name](path, sittings(ratings // EACH, EACH, EACH if name in WIDE else 10_000))
    size = sum(file.stat().st_size for file in [path, *path.glob("*")] if file.is_file())
    command = [sys.executable, "-m", "factive", "import", path, "-o", folder / "out.csv"]
    start = time.perf_counter()
    process = subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )
    printed = process.stdout.read()
    usage = os.wait4(process.pid, 0)[2]
    seconds = time.perf_counter() - start
    if f" {ratings:,} ratings" not in printed:
        sys.exit(f"{name}: expected {ratings:,} ratings, got:\n{printed}")
    return (
        f"{name:16}{ratings:>11,}{size / 1e6:>9,.0f}{seconds:>9.1f}"
        f"{usage.ru_utime + usage.ru_stime:>9.1f}{usage.ru_maxrss / 1000:>9,.0f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(WRITERS))
    parser.add_argument("--ratings", nargs="+", type=int, default=[400_000, 4_000_000])
    arguments = parser.parse_args()
    print(f"{'format':16}{'ratings':>11}{'file MB':>9}{'seconds':>9}{'CPU s':>9}{'peak MB':>9}")
    for name in arguments.names or WRITERS:
        for ratings in arguments.ratings:
            with TemporaryDirectory() as folder:
                print(measure(name, ratings, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
