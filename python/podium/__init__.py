"""Rank a training's checkpoints by its logs.

Each function runs the `podium` command of its name, and `show` runs `podium serve`.
Keyword arguments are that command's flags: `top=5` is `--top 5`, `raw=True` is
`--raw`, and a list repeats its flag.
"""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any, TypedDict

from podium._command import Flag, GuessError, NothingError, PodiumError, StrPath, run
from podium._page import Page, show

__all__ = ["Columns", "GuessError", "NothingError", "Page", "PodiumError", "best", "rank", "scalars", "show"]


class Columns(TypedDict):
    """Lists of one length, with an item for each point."""

    run: list[str]
    tag: list[str]
    step: list[int]
    value: list[float]
    wall_time: list[float]
    log: list[str]


def best(*paths: StrPath, **flags: Flag) -> Path:
    """Return the path of the best checkpoint.

    Raises `GuessError` on a guess, unless `allow_guess=True` is given.
    """
    found: list[str] = run("best", paths, {**flags, "json": True})
    if len(found) > 1:
        message = f"{len(found)} checkpoints lead, not one: {', '.join(found)}. Narrow the choice, or use podium.rank."
        raise PodiumError(message)
    return Path(found[0])


def rank(*paths: StrPath, **flags: Flag) -> dict[str, Any]:
    """Return the manifest, whose `checkpoints` are the chosen checkpoints, best first."""
    manifest: dict[str, Any] = run("rank", paths, {**flags, "json": True})
    return manifest


def scalars(*paths: StrPath, **flags: Flag) -> Columns:
    """Return the logged scalars as columns, which `pandas.DataFrame` accepts."""
    columns = Columns(run=[], tag=[], step=[], value=[], wall_time=[], log=[])
    for series in run("scalars", paths, {**flags, "format": "series"}):
        for name in ("run", "tag", "log"):
            columns[name] += [series[name]] * len(series["step"])
        columns["step"] += series["step"]
        # JSON has no number for NaN or an infinity, so those come as text.
        columns["value"] += map(float, series["value"])
        columns["wall_time"] += [math.nan if time is None else time for time in series["wall_time"]]
    return columns
