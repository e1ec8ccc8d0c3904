"""Open the dashboard."""

import argparse
import os
import socket
from pathlib import Path
from urllib.parse import urlsplit

from pca_core import InputError, __version__
from pca_dashboard.classroom.records import Records
from pca_dashboard.home import HOME
from pca_dashboard.network import local_addresses

CLASSROOM_UPLOAD_MB = 20
USUAL_RECORDS = "~/pca-class.sqlite"


def serve(arguments: list[str]) -> int:
    flags, environment = plan(arguments)
    if "PCA_DASHBOARD_RECORDS" in environment:
        try:
            Records(Path(environment["PCA_DASHBOARD_RECORDS"]))
        except InputError as error:
            raise SystemExit(f"{error} Name another file with --records.") from None
    os.environ.update(environment)
    from streamlit.web.cli import main

    main(["run", str(HOME / "app.py"), *flags], prog_name="streamlit")
    return 0


def plan(arguments: list[str]) -> tuple[list[str], dict[str, str]]:
    """Streamlit's flags and our environment variables. The user's own flags come last, and so win."""
    parser = _parser()
    options, rest = parser.parse_known_args(arguments)
    if rest and not rest[0].startswith("-"):
        parser.error(f"unknown command {rest[0]!r}; to analyse a file, use: pca-dashboard analyze FILE")
    flags, environment, hosts = [], {}, []
    if options.data:
        if not options.data.is_dir():
            parser.error(f"--data: {options.data} is not a folder")
        environment["PCA_DASHBOARD_DATA"] = str(options.data.resolve())
    if options.classroom:
        addresses = local_addresses()
        if not addresses:
            parser.error("--classroom: this machine is on no network. Join the room's Wi-Fi or start a hotspot.")
        environment["PCA_DASHBOARD_CLASSROOM"] = " ".join(addresses)
        flags += ["--server.address=0.0.0.0", f"--server.maxUploadSize={CLASSROOM_UPLOAD_MB}"]
        name = socket.gethostname().split(".")[0]
        hosts += [name, f"{name}.local", *addresses]
    if options.classroom or options.records:
        environment["PCA_DASHBOARD_RECORDS"] = str(Path(options.records or USUAL_RECORDS).expanduser().resolve())
    if options.url:
        url = urlsplit(options.url)
        if url.scheme not in ("http", "https") or not url.hostname:
            parser.error(f"--url: {options.url} is not an address like https://pca.example.edu")
        environment["PCA_DASHBOARD_URL"] = options.url.rstrip("/")
        hosts.append(url.hostname)
    if hosts:
        flags += [f"--server.allowedHosts={host}" for host in ("localhost", "127.0.0.1", *hosts)]
    return [*flags, *rest], environment


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "pca-dashboard",
        description="Open the dashboard. Further flags go to Streamlit, such as --server.port 8600.",
        epilog="To analyse a file in the terminal: pca-dashboard analyze --help",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--version", action="version", version=__version__)
    add("--classroom", action="store_true", help="run a class on the local network, with votes and homework")
    add("--records", metavar="FILE", help=f"run a class, and keep it in this file (with --classroom: {USUAL_RECORDS})")
    add("--url", help="the address that visitors open, if the server is behind a reverse proxy")
    add("--data", type=Path, metavar="FOLDER", help="add the files in this folder to the examples")
    return parser
