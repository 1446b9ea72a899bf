"""Finds the binary, and runs it."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, Union

StrPath = Union[str, "os.PathLike[str]"]
Flag = Union[StrPath, float, Sequence[str], None]


class PodiumError(Exception):
    """The command failed. The message is what it printed."""


class NothingError(PodiumError):
    """There is nothing to rank or return."""


class GuessError(PodiumError):
    """The evidence does not settle which checkpoint is best."""


_ERROR_BY_EXIT_CODE = {1: NothingError, 3: GuessError}


@cache
def _binary() -> Path:
    """Find the binary of this installation, which need not be on PATH."""
    name = "podium.exe" if os.name == "nt" else "podium"
    recorded = [Path(str(file.locate())) for file in metadata.files("podium-ml") or [] if file.name == name]
    # `pip install --target` moves scripts after it has recorded them.
    for path in [*recorded, Path(__file__).parent.parent / "bin" / name]:
        if path.is_file():
            return path.resolve()
    message = "The podium binary is missing. Install podium-ml again."
    raise PodiumError(message)


def _arguments(flags: Mapping[str, Flag]) -> Iterator[str]:
    for name, value in flags.items():
        for item in value if isinstance(value, (list, tuple)) else [value]:
            if item is not None:
                yield f"--{name.replace('_', '-')}={os.fspath(item) if isinstance(item, os.PathLike) else item}"


def command_line(command: str, paths: Sequence[StrPath], flags: Mapping[str, Flag]) -> list[str]:
    """Spell a call as arguments. No shell sees them, so `~` is expanded here."""
    return [str(_binary()), command, *_arguments(flags), "--", *(os.path.expanduser(path) for path in paths)]


def failure(exit_code: int, printed: bytes) -> PodiumError:
    """Make the exception for a command that ended badly."""
    message = printed.decode(errors="replace").strip() or f"podium ended with code {exit_code}."
    return _ERROR_BY_EXIT_CODE.get(exit_code, PodiumError)(message)


def run(command: str, paths: Sequence[StrPath], flags: Mapping[str, Flag]) -> Any:
    """Run a command that prints JSON. Its notes go to `sys.stderr`, which a notebook shows."""
    done = subprocess.run(command_line(command, paths, flags), capture_output=True, check=False)
    if done.returncode != 0:
        raise failure(done.returncode, done.stderr)
    sys.stderr.write(done.stderr.decode(errors="replace"))
    try:
        return json.loads(done.stdout)
    except json.JSONDecodeError:
        # A flag such as `help` makes it print text.
        raise PodiumError(done.stdout.decode(errors="replace")) from None


def main() -> None:
    """Hand this process over to the binary."""
    arguments = [str(_binary()), *sys.argv[1:]]
    if os.name == "nt":
        # There, exec returns to the shell before the program has ended.
        sys.exit(subprocess.call(arguments))
    os.execv(arguments[0], arguments)
