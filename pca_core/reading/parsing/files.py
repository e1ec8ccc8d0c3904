"""From a path, an open file or bytes to sheets. The content decides the format."""

import bz2
import gzip
import lzma
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BytesIO
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import IO, Any, TypeAlias
from zipfile import ZipFile

from pca_core.errors import InputError
from pca_core.inputs import MAX_BYTES
from pca_core.progress import Progress
from pca_core.reading.options import Options
from pca_core.reading.parsing import datasets, workbooks
from pca_core.reading.parsing.delimited import load_text
from pca_core.reading.parsing.encoding import Content
from pca_core.reading.parsing.grid import Loader, Sheet
from pca_core.reading.parsing.outlines import most_unpacked

Source: TypeAlias = str | Path | bytes | IO[bytes] | IO[str]
_SIGNATURES = {
    "zip": rb"PK\x03\x04",
    "gz": rb"\x1f\x8b",
    "bz2": rb"BZh\d1AY",
    "xz": rb"\xfd7zXZ",
    "xls": rb"\xd0\xcf\x11\xe0",
    "sav": rb"\$FL[23]",
    "dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "parquet": rb"PAR1\x15",
    "R": rb"RD[XA][23]\n|X\n\0\0\0",
    "mat": rb"MATLAB \d\.\d MAT-file",
}
_COMPRESSIONS: dict[str, Callable[[IO[bytes]], Any]] = {"gz": gzip.open, "bz2": bz2.open, "xz": lzma.open}
_WORTH_MAPPING, _SAMPLE_BYTES = 20_000_000, 100_000


def open_sheets(source: Source) -> dict[str, Loader]:
    """A loader for each sheet, object or archived file, by name. A file with a single table calls it ""."""
    content = _content(source)
    with _refusing_damage():
        return _sheets(content, is_unpacked=False)


def memory_needed(content: bytes) -> int:
    """About the most memory that reading will take. In text it follows the number of cells more than of bytes."""
    format, size, sample = _format(content), len(content), content[:_SAMPLE_BYTES]
    with suppress(InputError), _refusing_damage():
        if format == "zip":
            archive = ZipFile(BytesIO(content))
            largest = max(archive.infolist(), key=lambda member: member.file_size)
            size, sample = sum(each.file_size for each in archive.infolist()), archive.open(largest).read(_SAMPLE_BYTES)
        elif format in _COMPRESSIONS:
            stream = _COMPRESSIONS[format](BytesIO(content))
            sample = stream.read(_SAMPLE_BYTES)
            size = stream.seek(min(MAX_BYTES, most_unpacked(size)))  # it stops at the end
    cells_a_byte = sum(map(sample.count, b",;\t\n")) / max(len(sample), 1)
    return int(size * max(5, 2 + 24 * cells_a_byte))


def _format(content: Content) -> str:
    return next((name for name, signature in _SIGNATURES.items() if re.match(signature, content)), "text")


def _sheets(content: Content, *, is_unpacked: bool) -> dict[str, Loader]:
    format = _format(content)
    if format == "text":
        return {"": partial(load_text, content)}
    if format == "zip":
        archive = ZipFile(BytesIO(content))
        members = [name for name in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX)", name)]
        if "content.xml" in members or any(name.endswith("workbook.xml") for name in members):
            format = "ods" if "content.xml" in members else "xlsx"
        elif is_unpacked or not members or "[Content_Types].xml" in members:
            raise InputError(
                "The file is not a table, or is packed more than once. Save the table as CSV or xlsx.", code="no_table"
            )
        elif len(members) == 1:
            return _sheets(_unpacked(archive.open(members[0]), len(content)), is_unpacked=True)
        else:
            return {name: partial(_load_member, archive, name) for name in members}
    if format in _COMPRESSIONS:
        if is_unpacked:
            raise InputError(
                "The file is not a table, or is packed more than once. Save the table as CSV or xlsx.", code="no_table"
            )
        return _sheets(_unpacked(_COMPRESSIONS[format](BytesIO(content)), len(content)), is_unpacked=True)
    loaders = (workbooks if format in ("xlsx", "xls", "ods") else datasets).loaders(content[:], format)
    return {name: partial(_load, loader) for name, loader in loaders.items()}


def _load(loader: Loader, options: Options, progress: Progress) -> Sheet:
    """What `progress` raises is the caller's own signal, and no sign of damage."""
    signals: list[BaseException] = []

    def report(share: float) -> None:
        try:
            progress(share)
        except BaseException as signal:
            signals.append(signal)
            raise

    with _refusing_damage(signals):
        return loader(options, report)


def _load_member(archive: ZipFile, name: str, options: Options, progress: Progress) -> Sheet:
    with _refusing_damage():
        sheets = _sheets(_unpacked(archive.open(name), archive.getinfo(name).compress_size), is_unpacked=True)
        first = next(iter(sheets.values()))
    return first(options, progress)


def _unpacked(stream: IO[bytes], packed: int) -> bytes:
    """An archive may understate its size, so the limit is held while it is unpacked."""
    limit = min(MAX_BYTES, most_unpacked(packed))
    with stream:
        content = stream.read(limit + 1)
    if len(content) > limit:
        raise InputError(
            "The file unpacks to more than {limit:,.0f} MB, which is too much to read.",
            code="too_large",
            limit=limit / 1e6,
        )
    return content


def _content(source: Source) -> Content:
    """A large file is mapped, which saves copying it into memory."""
    if not isinstance(source, str | Path):
        content = source if isinstance(source, bytes) else source.read(MAX_BYTES + 1)
        _check_bytes(len(content))
        return content.encode() if isinstance(content, str) else content
    path = Path(source)
    try:
        _check_bytes(size := path.stat().st_size)
        with path.open("rb") as file:
            return mmap(file.fileno(), 0, access=ACCESS_READ) if size > _WORTH_MAPPING else file.read()
    except InputError:
        raise
    except FileNotFoundError as error:
        raise InputError(
            "There is no file at {path}. Check the name and the folder.", code="no_file", path=str(path)
        ) from error
    except (OSError, ValueError) as error:
        raise InputError(
            "{path} cannot be opened. Check that it is a file, not a folder, and that you may read it.",
            code="cannot_open",
            path=str(path),
        ) from error


def _check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            "The file is {size:,.1f} MB; the limit is {limit:,.0f} MB. Keep fewer rows or columns.",
            code="too_many_bytes",
            size=size / 1e6,
            limit=MAX_BYTES / 1e6,
        )


@contextmanager
def _refusing_damage(signals: list[BaseException] | None = None) -> Iterator[None]:
    try:
        yield
    except BaseException as error:  # a panic in a Rust library is not an Exception
        if signals or isinstance(error, InputError | KeyboardInterrupt | SystemExit):
            raise
        raise InputError(
            "The file is damaged, incomplete or protected by a password. Save or download it again.", code="damaged"
        ) from error
