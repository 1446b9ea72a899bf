"""Runs the command as `python -m podium`, for when pip's scripts are not on PATH."""

from podium._command import main

main()
