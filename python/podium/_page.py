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

# A notebook drops a cell's value long before its user is done with the page.
_running: set[subprocess.Popen[bytes]] = set()


@dataclass
class Page:
    """A running server. A notebook shows its page as the value of a cell."""

    url: str
    height: int
    _server: subprocess.Popen[bytes] = field(repr=False)

    def stop(self) -> None:
        """End the server, which otherwise ends with this process."""
        if self._server in _running:
            _running.remove(self._server)
            self._server.communicate()

    def _repr_html_(self) -> str:
        url = html.escape(self.url)
        return (
            f'<iframe src="{url}" title="Podium" width="100%" height="{self.height:d}" style="border: 0"></iframe>'
            f'<a href="{url}" target="_blank" rel="noopener">Open in a new tab</a>'
        )


def show(*paths: StrPath, height: int = 800, proxy: str | None = None, **flags: Flag) -> Page:
    """Start `podium serve`, and return its page.

    `proxy` is the address at which the browser reaches a port of this machine, such as `/proxy/{port}/`.
    On JupyterHub it is that of jupyter-server-proxy by default.
    """
    if proxy is None and (hub := os.environ.get("JUPYTERHUB_SERVICE_PREFIX")):
        proxy = hub + "proxy/{port}/"
    # A file, unlike a pipe that nobody reads, never fills up.
    with tempfile.TemporaryFile() as notes:
        server = subprocess.Popen(
            command_line("serve", paths, {"port": 0, **flags, "until_eof": True}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=notes,
            # Interrupting a cell signals the kernel's whole process group.
            start_new_session=True,
        )
        url = cast("IO[bytes]", server.stdout).readline().decode().strip()
        if not url:
            server.communicate()
            notes.seek(0)
            raise failure(server.returncode, notes.read())
    _running.add(server)
    if proxy:
        address = urlsplit(url)
        url = proxy.format(port=address.port).rstrip("/") + address._replace(scheme="", netloc="").geturl()
    return Page(url, height, server)
