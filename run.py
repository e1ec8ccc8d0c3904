"""Set up a virtual environment if need be, and use it. This needs nothing but Python 3.11 or later.

python run.py [flags]        open the dashboard; the flags are those of `pca-dashboard`
python run.py test [flags]   run the tests; the flags are those of pytest
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def set_up(target: str) -> None:
    """Install once, and again whenever the requirements have changed."""
    wanted = b"".join(
        (ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.txt", "requirements-dev.txt")
    )
    receipt = ENVIRONMENT / f"installed{target}"
    if receipt.exists() and receipt.read_bytes() == wanted:
        return
    print("Setting up. The first time takes a minute or two.", file=sys.stderr, flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    install = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "--editable", f".{target}"]
    if subprocess.call(install, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The packages could not be installed; pip's message is above.")
    receipt.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (any Python may be running this)
        sys.exit("PCA Dashboard needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        set_up("[dev]")
        return subprocess.call([PROGRAMS / "python", "-m", "pytest", "-n", "auto", *arguments[1:]], cwd=ROOT)
    set_up("")
    command = [str(PROGRAMS / "pca-dashboard"), *arguments]
    if os.name != "nt":  # so that a signal to this process reaches the server
        os.execv(command[0], command)
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
