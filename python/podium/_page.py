"""Keeps `podium serve` running for a notebook."""

from __future__ import annotations

import html
import os
import subprocess
import tempfile
from dataclasses import dataclass, field
from typing import IO, cast
from urllib.parse import urlsplit

from podium._command import Flag, StrPath, command_line, failure


@dataclass
class _Server:
    process: subprocess.Popen[bytes]
    url: str


# By folder and command line. A cell is run many times, and its value is dropped long before its user is done.
_servers: dict[tuple[str, ...], _Server] = {}


@dataclass
class Page:
    """A running server. A notebook shows its page as the value of a cell."""

    url: str
    height: int
    _process: subprocess.Popen[bytes] = field(repr=False)

    def stop(self) -> None:
        """End the server, which otherwise ends with this process."""
        if self._process.poll() is None:
            self._process.communicate()

    def _repr_html_(self) -> str:
        url = html.escape(self.url)
        return (
            f'<iframe src="{url}" title="Podium" width="100%" height="{self.height:d}" style="border: 0"></iframe>'
            f'<a href="{url}" target="_blank" rel="noopener">Open in a new tab</a>'
        )


def _start(arguments: list[str]) -> _Server:
    # A file, unlike a pipe that nobody reads, never fills up.
    with tempfile.TemporaryFile() as notes:
        # Interrupting a cell signals the kernel's whole process group, hence the new session.
        process = subprocess.Popen(
            arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=notes, start_new_session=True
        )
        url = cast("IO[bytes]", process.stdout).readline().decode().strip()
        if not url:
            process.communicate()
            notes.seek(0)
            raise failure(process.returncode, notes.read())
    return _Server(process, url)


def show(*paths: StrPath, height: int = 800, proxy: str | None = None, **flags: Flag) -> Page:
    """Start `podium serve`, unless the same call has done so, and return its page.

    `proxy` is the address at which the browser reaches a port of this machine, such as `/proxy/{port}/`.
    On JupyterHub it is that of jupyter-server-proxy by default.
    """
    arguments = command_line("serve", paths, {"port": 0, **flags, "until_eof": True})
    key = (os.getcwd(), *arguments)
    if key not in _servers or _servers[key].process.poll() is not None:
        _servers[key] = _start(arguments)
    url = _servers[key].url
    if proxy is None and (hub := os.environ.get("JUPYTERHUB_SERVICE_PREFIX")):
        proxy = hub + "proxy/{port}/"
    if proxy:
        address = urlsplit(url)
        url = proxy.format(port=address.port).rstrip("/") + address._replace(scheme="", netloc="").geturl()
    return Page(url, height, _servers[key].process)
