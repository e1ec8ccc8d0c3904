"""Open the dashboard."""

import argparse
import os
import socket
from pathlib import Path

from pca_dashboard.home import HOME
from pca_dashboard.network import local_addresses

CLASSROOM_UPLOAD_MB = 20


def serve(arguments: list[str]) -> int:
    flags, environment = plan(arguments)
    os.environ.update(environment)
    from streamlit.web.cli import main

    main(["run", str(HOME / "app.py"), *flags], prog_name="streamlit")
    return 0


def plan(arguments: list[str]) -> tuple[list[str], dict[str, str]]:
    """Streamlit's flags and our environment variables. The user's own flags come last, and so win."""
    parser = argparse.ArgumentParser(
        "pca-dashboard",
        description="Open the dashboard. Further flags go to Streamlit, such as --server.port 8600.",
        epilog="To analyse a file in the terminal: pca-dashboard analyze --help",
        allow_abbrev=False,
    )
    parser.add_argument("--classroom", action="store_true", help="serve the local network and show a QR code")
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="add the files in this folder to the examples")
    options, rest = parser.parse_known_args(arguments)
    if rest and not rest[0].startswith("-"):
        parser.error(f"unknown command {rest[0]!r}; to analyse a file, use: pca-dashboard analyze FILE")
    flags, environment = [], {}
    if options.data:
        if not options.data.is_dir():
            parser.error(f"--data: {options.data} is not a folder")
        environment["PCA_DASHBOARD_DATA"] = str(options.data.resolve())
    if options.classroom:
        if not (addresses := local_addresses()):
            parser.error("--classroom: this machine is on no network. Join the room's Wi-Fi or start a hotspot.")
        environment["PCA_DASHBOARD_CLASSROOM"] = " ".join(addresses)
        name = socket.gethostname().split(".")[0]
        flags = ["--server.address=0.0.0.0", f"--server.maxUploadSize={CLASSROOM_UPLOAD_MB}"]
        flags += [
            f"--server.allowedHosts={host}" for host in ("localhost", "127.0.0.1", name, f"{name}.local", *addresses)
        ]
    return [*flags, *rest], environment
