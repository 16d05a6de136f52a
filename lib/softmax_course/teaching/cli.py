"""The `softmax-course` command."""

import argparse
import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
HINT = re.compile(r"<details><summary>Hint</summary>.*?</details>", re.DOTALL)


def chapters() -> list[Path]:
    """The notebooks: inside the package in a wheel, and beside `lib/` in a clone."""
    pattern = "notebooks/[0-9][0-9]_*.ipynb"
    return sorted(PACKAGE.glob(pattern)) or sorted(PACKAGE.parents[1].glob(pattern))


def handout(notebook: bytes) -> bytes:
    """The notebook with its hints, but with no solutions and no outputs that give one away."""
    content = json.loads(notebook)
    for cell in list(content["cells"]):
        tags = cell["metadata"].get("tags", [])
        if "hide-output" in tags:
            cell.update(outputs=[], execution_count=None)
        if "solution" in tags:
            tags.remove("solution")
            cell["source"] = HINT.findall("".join(cell["source"]))
            if not cell["source"]:
                content["cells"].remove(cell)
    return json.dumps(content, indent=1, ensure_ascii=False).encode() + b"\n"


def start(folder: Path, launch: bool, solutions: bool) -> int:
    """Copy the chapters and the slides' style, sparing edited files, and open JupyterLab there."""
    folder.mkdir(parents=True, exist_ok=True)
    for original in *chapters(), chapters()[0].with_name("rise.css"):
        full, target = original.read_bytes(), folder / original.name
        bare = handout(full) if original.suffix == ".ipynb" else full
        wanted, other = (full, bare) if solutions else (bare, full)
        present = target.read_bytes() if target.exists() else None
        if present == wanted:
            print(f"unchanged {target}")
        elif present is None or (present == other and not target.samefile(original)):
            target.write_bytes(wanted)
            print(f"copied {target}")
        else:
            caution = "" if solutions else ", and may hold solutions"
            print(f"kept {target}: it differs from the course's copy{caution}")
    return lab(folder) if launch else 0


def lab(folder: Path) -> int:
    """Run JupyterLab in `folder` until it is shut down, with the first chapter open."""
    command = [sys.executable, "-m", "jupyterlab", chapters()[0].name]
    if os.name == "posix" and os.geteuid() == 0:
        command.append("--allow-root")
    sys.stdout.flush()
    with subprocess.Popen(command, cwd=folder) as server:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # JupyterLab answers Ctrl-C itself
        signal.signal(signal.SIGTERM, lambda *_: server.terminate())
        return server.wait()


def read(images: Sequence[str]) -> int:
    """Print the digit and the ten probabilities of each picture; return 1 if any was unreadable."""
    from ..images import read_digit  # imported here so that `start` and `--help` need not wait

    pictures = []
    for name in images:
        try:
            pictures.append((name, read_digit(name)))
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or str(error)
            print(f"{one_line(name)}: error: {one_line(cause)}", file=sys.stderr)
    if pictures:
        from sklearn.datasets import load_digits

        from ..features import digit_recognizer

        recognizer = digit_recognizer().fit(*load_digits(return_X_y=True))
        for name, pixels in pictures:
            p = recognizer.predict_proba([pixels])[0]
            print(f"{one_line(name)}: {p.argmax()} ", *(f"{k}={p[k]:.3f}" for k in range(10)))
    return int(len(pictures) < len(images))


def one_line(text: str) -> str:
    return text if text.isprintable() else repr(text)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="softmax-course", description="Softmax Course.")
    commands = parser.add_subparsers(dest="command", required=True)
    starting = commands.add_parser("start", help="copy the notebooks and open JupyterLab")
    starting.add_argument(
        "folder", metavar="DIR", nargs="?", default="softmax-course", help="default: %(default)s"
    )
    starting.add_argument("--no-launch", action="store_true", help="only copy")
    starting.add_argument("--without-solutions", action="store_true", help="make a handout")
    reading = commands.add_parser("read", help="print each picture's digit and probabilities")
    reading.add_argument("images", metavar="IMAGE", nargs="+")
    options = parser.parse_args(arguments)
    if options.command == "read":
        return read(options.images)
    try:
        return start(Path(options.folder), not options.no_launch, not options.without_solutions)
    except OSError as error:
        parser.exit(1, f"softmax-course: error: cannot write the course there: {error}\n")
