"""Tests the installed wheel. `go run ./build test` installs it, and runs these outside the checkout."""

from __future__ import annotations

import base64
import contextlib
import hashlib
import io
import json
import math
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from importlib import metadata
from pathlib import Path
from unittest import mock
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import podium

CHECKOUT = Path(__file__).resolve().parents[2]
SCRIPTS = Path(sys.executable).parent
LOG = "step,val_loss,val_acc\n100,0.9,0.5\n200,0.3,0.6\n300,0.5,0.8\n"


def write_run(folder: str, log: str = LOG, names: tuple[str, ...] = ("step_100", "step_200", "step_300")) -> Path:
    run = Path(folder)
    run.mkdir(parents=True, exist_ok=True)
    (run / "metrics.csv").write_text(log, encoding="utf-8")
    for name in names:
        (run / f"{name}.pt").write_text(folder + name, encoding="utf-8")
    return run


def output(*command: str | Path, **env: str) -> str:
    return subprocess.run(command, env={**os.environ, **env}, stdout=subprocess.PIPE, text=True, check=True).stdout


class InEmptyFolder(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(folder.name)


class Installation(InEmptyFolder):
    def test_is_outside_the_checkout_and_typed(self) -> None:
        self.assertNotIn(CHECKOUT, Path(podium.__file__).parents)
        self.assertTrue(Path(podium.__file__).with_name("py.typed").exists())

    def test_files_match_the_record(self) -> None:
        hashed = [file for file in metadata.files("podium-ml") if file.hash]
        self.assertLessEqual({"podium", "__init__.py", "LICENSE", "NOTICES.txt"}, {file.name for file in hashed})
        for file in hashed:
            digest = base64.urlsafe_b64encode(hashlib.sha256(file.read_binary()).digest())
            self.assertEqual(digest.decode().rstrip("="), file.hash.value, file)

    def test_each_way_to_run_the_command(self) -> None:
        write_run("run")
        for command in ([SCRIPTS / "podium"], [SCRIPTS / "podium-ml"], [sys.executable, "-m", "podium"]):
            self.assertEqual(output(*command, "best", "run"), "run/step_200.pt\n")
            self.assertEqual(subprocess.run([*command, "rnak"], capture_output=True, check=False).returncode, 2)

    def test_the_module_works_after_pip_install_target(self) -> None:
        write_run("run")
        output(sys.executable, "-m", "pip", "install", "--no-index", "--target", "a/b/libs", os.environ["WHEEL"])
        script = "import podium; print(podium.best('run'))"
        self.assertEqual(output(sys.executable, "-S", "-c", script, PYTHONPATH="a/b/libs"), "run/step_200.pt\n")

    def test_the_examples_of_the_docs_run(self) -> None:
        shutil.copytree(CHECKOUT / "testdata/corpus/hf-trainer/run", "runs/exp1")
        examples = re.findall(r"```python\n(.*?)```", (CHECKOUT / "docs/python.md").read_text("utf-8"), re.DOTALL)
        site = str(Path(podium.__file__).parents[1])
        printed = output(os.environ["PYTHON_WITH_PANDAS"], "-c", "".join(examples), PYTHONPATH=site)
        self.assertIn("runs/exp1/checkpoint-", printed)


class Best(InEmptyFolder):
    def test_returns_a_path_that_opens(self) -> None:
        for folder in ("run", "-x", "r\u00e9 sum\u00e9; $(x)"):
            self.assertEqual(podium.best(write_run(folder)).read_text("utf-8"), folder + "step_200")

    def test_takes_the_current_folder_by_default(self) -> None:
        os.chdir(write_run("run"))
        self.assertEqual(podium.best(), Path("step_200.pt"))

    def test_keywords_are_flags(self) -> None:
        run = write_run("run")
        self.assertEqual(podium.best(run, metric="val_acc", mode=None, weights_only=False).name, "step_300.pt")
        self.assertEqual(podium.best(run, metric="val_acc", where=["step<300", "val_loss>0.5"]).name, "step_100.pt")

    def test_raises_on_a_guess(self) -> None:
        run = write_run("run", "epoch,val_loss\n0,0.9\n1,0.3\n2,0.5\n3,0.6\n", ("epoch_1", "epoch_2"))
        with self.assertRaisesRegex(podium.GuessError, "is only a guess"):
            podium.best(run)
        with contextlib.redirect_stderr(io.StringIO()) as notes:
            self.assertTrue(podium.best(run, allow_guess=True).exists())
        self.assertIn("guess", notes.getvalue())

    def test_raises_when_several_lead(self) -> None:
        with self.assertRaisesRegex(podium.PodiumError, "2 checkpoints lead"):
            podium.best(write_run("run"), metric=["val_loss", "val_acc"])

    def test_errors_name_their_cause(self) -> None:
        with self.assertRaises(podium.NothingError):
            podium.best(".")
        with self.assertRaisesRegex(podium.PodiumError, "nowhere"):
            podium.best("nowhere")
        with self.assertRaisesRegex(podium.PodiumError, "--metrik"):
            podium.best(".", metrik="loss")
        with self.assertRaisesRegex(podium.PodiumError, "Usage:"):
            podium.best(help=True)


class Rank(InEmptyFolder):
    def test_returns_the_manifest(self) -> None:
        manifest = podium.rank(write_run("run"), top=2)
        self.assertEqual([entry["path"] for entry in manifest["checkpoints"]], ["step_200.pt", "step_300.pt"])
        self.assertEqual(manifest, json.loads(output(SCRIPTS / "podium", "rank", "run", "--top", "2", "--json")))


class Scalars(InEmptyFolder):
    def test_returns_columns(self) -> None:
        columns = podium.scalars(write_run("run", "step,=loss\n1,0.1\n2,-inf\n3,nan\n"))
        self.assertEqual(columns["tag"], ["=loss"] * 3)
        self.assertEqual(columns["step"], [1, 2, 3])
        self.assertEqual(columns["value"][:2], [0.1, -math.inf])
        self.assertTrue(all(map(math.isnan, [columns["value"][2], *columns["wall_time"]])))
        self.assertEqual({len(column) for column in columns.values()}, {3})

    def test_agrees_with_the_command(self) -> None:
        run = CHECKOUT / "testdata/corpus/lightning-sweep/run"
        columns = podium.scalars(run, tag="loss")
        rows = [dict(zip(columns, row)) for row in zip(*columns.values())]
        self.assertEqual(rows, json.loads(output(SCRIPTS / "podium", "scalars", run, "--tag", "loss", "--json")))


def listens(url: str) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(url).port)) == 0


class Show(InEmptyFolder):
    def show(self, **flags: str) -> podium.Page:
        page = podium.show(write_run("run"), height=500, **flags)
        self.addCleanup(page.stop)
        return page

    def test_serves_the_page_until_it_is_stopped(self) -> None:
        page = self.show()
        self.assertRegex(page.url, r"^http://127\.0\.0\.1:\d+/#token=\w+$")
        self.assertRegex(page._repr_html_(), f'<iframe src="{page.url}" .*height="500"')
        with build_opener(ProxyHandler({})).open(page.url) as response:
            self.assertIn(b"Podium", response.read())
        self.assertEqual(self.show().url, page.url)
        page.stop()
        self.assertFalse(listens(page.url))
        self.assertTrue(listens(self.show().url))

    def test_goes_through_a_proxy(self) -> None:
        self.assertRegex(self.show(proxy="https://lab/proxy/{port}").url, r"^https://lab/proxy/\d+/#token=\w+$")
        with mock.patch.dict(os.environ, JUPYTERHUB_SERVICE_PREFIX="/user/a/"):
            self.assertRegex(self.show().url, r"^/user/a/proxy/\d+/#token=\w+$")

    def test_raises_what_the_command_printed(self) -> None:
        with self.assertRaisesRegex(podium.PodiumError, "nowhere"):
            podium.show("nowhere")

    def test_outlives_an_interrupt_but_not_the_kernel(self) -> None:
        script = """
import podium, signal
signal.signal(signal.SIGINT, lambda *_: print("interrupted", flush=True))
print(podium.show(".").url, flush=True)
input()
"""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([sys.executable, "-c", script], **pipes, text=True, start_new_session=True) as kernel:
            url = kernel.stdout.readline()
            os.killpg(kernel.pid, signal.SIGINT)
            self.assertEqual(kernel.stdout.readline(), "interrupted\n")
            with build_opener(ProxyHandler({})).open(url.strip()) as response:
                self.assertEqual(response.status, 200)
            kernel.kill()
        deadline = time.monotonic() + 120
        while listens(url) and time.monotonic() < deadline:
            time.sleep(0.05)
        self.assertFalse(listens(url))
