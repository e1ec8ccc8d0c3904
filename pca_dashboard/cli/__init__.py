"""`pca-dashboard` opens the dashboard, and `pca-dashboard analyze` analyses a file. Each imports only what it needs."""

import io
import sys


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would have no Chinese
            stream.reconfigure(encoding="utf-8")
    if arguments[:1] == ["analyze"]:
        from pca_dashboard.cli.analyze import analyze

        return analyze(arguments[1:])
    from pca_dashboard.cli.serve import serve

    return serve(arguments)
