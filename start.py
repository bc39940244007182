"""Run factive, or its tests, from a checkout on a machine that has only Python.

    python3 start.py ARGUMENTS...   runs `factive ARGUMENTS...`
    python3 start.py test           runs the tests

The first use makes .venv and installs the tested versions of constraints.txt into it.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Install factive with `extras`, unless that was done since its requirements last changed."""
    requirements = b"".join((ROOT / n).read_bytes() for n in ("pyproject.toml", "constraints.txt"))
    done = ENVIRONMENT / f"installed-{extras}-{hashlib.sha256(requirements).hexdigest()[:12]}"
    if done.exists():
        return
    print(f"Installing factive[{extras}] into {ENVIRONMENT} ...", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    options = ["--quiet", "--disable-pip-version-check", "--constraint", "constraints.txt"]
    if subprocess.call([PYTHON, "-m", "pip", "install", *options, "-e", f".[{extras}]"], cwd=ROOT):
        sys.exit("The installation failed: see pip's message above.")
    done.touch()


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        install("models,dev")
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    install("models")
    return subprocess.call([PYTHON, "-m", "factive", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
