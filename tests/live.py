"""A real server on the loopback address, and a real browser. The benchmarks use them too."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

COMMAND = os.environ.get("PCA_DASHBOARD_COMMAND") or shutil.which("pca-dashboard", path=Path(sys.executable).parent)
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
SMALL = "name,a,b,c\nA,1000,2,5\nB,2000,1,3\nC,3000,4,4\nD,4000,3,1\nE,5100,6,2\n"


def upload(page, text, name="mine.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode() if isinstance(text, str) else text}
    field = page.get_by_test_id("stSidebar").locator("input[type=file]")
    field.nth(1).wait_for(state="detached")  # the uploader of the last file stays for a moment beside the new one
    field.set_input_files(file)


def press(page, label):
    page.get_by_test_id("stSidebar").get_by_text(label, exact=True).click()


@contextmanager
def serving(*flags, command=(COMMAND,), port=0, **environment):
    """Gives the process, with its `port`, its `url` and the file of its `log`. It runs in an empty folder."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = port or probe.getsockname()[1]
    local = [
        f"--server.port={port}",
        "--server.address=127.0.0.1",
        "--server.headless=true",
        "--browser.gatherUsageStats=false",
    ]
    with tempfile.TemporaryDirectory() as folder, (Path(folder) / "log").open("w") as log:
        server = subprocess.Popen(
            [*command, *flags, *local], cwd=folder, env=os.environ | environment, stdout=log, stderr=log
        )
        server.port, server.url, server.log = port, f"http://127.0.0.1:{port}", Path(log.name)
        try:
            _wait_for(server)
            yield server
        finally:
            server.kill()
            server.wait()


def relay(source, sink):
    with suppress(OSError):
        for data in iter(lambda: source.recv(1 << 16), b""):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


def _wait_for(server):
    for _ in range(600):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", server.port)) == 0:
                return
        if server.poll() is not None:
            break
        time.sleep(0.1)
    raise RuntimeError(f"The server did not start:\n{server.log.read_text()}")
