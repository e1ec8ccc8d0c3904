"""Bytes to text."""

import codecs
import re
from collections.abc import Iterator
from mmap import mmap
from typing import TypeAlias

import numpy as np

from pca_core.errors import InputError

Content: TypeAlias = bytes | mmap

ENCODINGS = ("utf-8", "utf-16", "gb18030", "cp1252")
_VARIANTS = ("utf-8-sig", "utf-16-le", "utf-16-be")
_PIECE = 1 << 17


def as_utf8(content: Content, encoding: str | None) -> tuple[Content, str]:
    """The same text in UTF-8, and the encoding that it had. A large file is never held as one string."""
    if encoding is None:
        if np.frombuffer(content, np.int8).min(initial=1) > 0:  # plain ASCII
            return content, "utf-8"
        # The sample starts where plain ASCII ends, which may be far into the file.
        encoding = detect_encoding(next(piece for piece in _pieces(content) if not piece.isascii() or b"\0" in piece))
    try:
        b"\0".decode(encoding, "ignore")  # refuses codecs such as zip, which are not for text
        text = b"".join(piece.encode() for piece in codecs.iterdecode(_pieces(content), encoding))
    except (LookupError, UnicodeError) as error:
        raise InputError(
            "The file cannot be read as {encoding} text. Choose another encoding, or save it again as UTF-8.",
            encoding=encoding,
        ) from error
    return text.removeprefix(codecs.BOM_UTF8), encoding


def detect_encoding(sample: bytes) -> str:
    import chardet

    # Long runs of ASCII drown the evidence of a word or two. They go in pairs of bytes, to keep UTF-16 in step.
    sample = re.sub(rb"(?<=[\t-~]{2})(?:[\t-~]{2})+(?=[\t-~]{2})", b"", sample)
    found = chardet.detect(sample, include_encodings=ENCODINGS + _VARIANTS, compat_names=False)["encoding"]
    if found is None:
        raise InputError(
            "The file is not a table in a known format. Save it as CSV, xlsx, xls, ods, SPSS .sav or Parquet."
        )
    return found.removesuffix("-sig")


def _pieces(content: Content) -> Iterator[bytes]:
    return (content[at : at + _PIECE] for at in range(0, len(content), _PIECE))
