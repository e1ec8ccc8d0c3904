"""The safe defaults. Nothing here opens a socket."""

import asyncio
import gc
import socket
import tomllib
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest
from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.runtime.state import SafeSessionState, SessionState

from pca_core.inputs import MAX_BYTES
from pca_dashboard.cli.serve import plan
from pca_dashboard.home import HOME
from pca_dashboard.ui import memory, server


def test_only_this_machine_is_served_unless_asked():
    config = tomllib.loads((HOME / ".streamlit/config.toml").read_text())
    assert (config["server"]["address"], config["browser"]["gatherUsageStats"]) == ("127.0.0.1", False)
    assert plan(["--server.port", "8600"]) == (["--server.port", "8600"], {})


def test_a_classroom_is_found_from_the_interfaces(monkeypatch):
    interfaces = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "192.168.1.7", "eth0": "10.0.0.2"}
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in interfaces.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "eth0") for name in entries}
    )
    flags, environment = plan(["--classroom"])
    assert environment == {"PCA_DASHBOARD_CLASSROOM": "192.168.1.7 172.17.0.1"}
    assert {"--server.address=0.0.0.0", "--server.allowedHosts=192.168.1.7"} <= set(flags)


def test_no_address_is_looked_up_and_no_upload_is_spooled(monkeypatch):
    for lookup in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, lookup, lambda: pytest.fail("looked up"))
    server.keep_to_this_machine()
    assert (net_util.get_external_ip(), net_util.get_internal_ip()) == (None, None)
    assert MultiPartParser.spool_max_size > MAX_BYTES


def test_a_waiting_click_does_not_interrupt_the_session_state(monkeypatch):
    monkeypatch.setattr(SafeSessionState, "_yield_callback", None, raising=False)
    server.keep_every_click()
    state = SafeSessionState(SessionState(), lambda: pytest.fail("interrupted"))
    state["basis"] = "covariance"
    assert state["basis"] == "covariance"


def test_memory_comes_back_when_the_data_goes(monkeypatch):
    monkeypatch.setattr(memory, "_claims", {})
    monkeypatch.setattr(memory, "BUDGET", 1000)
    owner = set()
    memory.hold(owner, 800)
    with pytest.raises(memory.NoRoom), memory.admitted(b"x" * 100):
        pass
    del owner
    gc.collect()
    with memory.admitted(b"x" * 100), pytest.raises(memory.NoRoom):
        memory.hold(set(), 800)


@pytest.mark.parametrize(("length", "status"), [(b"100", 204), (b"900", 413)])
def test_an_upload_that_cannot_fit_is_turned_away_unread(monkeypatch, length, status):
    monkeypatch.setattr(memory, "_claims", {})
    monkeypatch.setattr(memory, "BUDGET", 1000)
    sent = []

    async def send(message):
        sent.append(message)

    async def accept(scope, receive, send):
        await send({"status": 204})

    request = {"type": "http", "method": "PUT", "headers": [(b"content-length", length)]}
    with ThreadPoolExecutor() as pool:  # a browser test may have left an event loop running in this thread
        pool.submit(asyncio.run, memory.UploadGate(accept)(request, None, send)).result()
    assert sent[0]["status"] == status
