"""`pca-dashboard` opens the dashboard, and `pca-dashboard analyze` analyses a file. Each imports only what it needs."""

import gc
import io
import sys


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would have no Chinese
            stream.reconfigure(encoding="utf-8")
    if arguments[:1] == ["analyze"]:
        gc.disable()  # in a process this short, looking for garbage among the imports costs a tenth of the time
        from pca_dashboard.cli.analyze import analyze

        gc.freeze()
        gc.enable()
        return analyze(arguments[1:])
    from pca_dashboard.cli.serve import serve

    return serve(arguments)
