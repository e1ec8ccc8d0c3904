"""Bytes to text."""

import codecs

from pca_core.errors import InputError

ENCODINGS = ("utf-8", "utf-16", "gb18030", "cp1252")
_VARIANTS = ("utf-8-sig", "utf-16-le", "utf-16-be")
_PIECE = 1 << 16


def detect_encoding(content: bytes) -> str:
    import chardet

    # chardet reads 200 kB, so it is shown the part where the text stops being ASCII.
    pieces = range(0, 0 if content.isascii() else len(content), _PIECE)
    first = next((at for at in pieces if not content[at : at + _PIECE].isascii()), 0)
    sample = content[first : first + 200_000]
    found = chardet.detect(sample, include_encodings=ENCODINGS + _VARIANTS, compat_names=False)["encoding"]
    if found is None:
        raise InputError(
            "The file is not a table in a known format. Save it as CSV, xlsx, xls, ods, SPSS .sav or Parquet."
        )
    return "utf-8" if found == "utf-8-sig" or (sample.isascii() and b"\0" not in sample) else found


def as_utf8(content: bytes, encoding: str) -> bytes:
    """The same text in UTF-8. It is decoded in pieces, so that a large file is never held as one string."""
    try:
        b"\0".decode(encoding, "ignore")  # refuses codecs such as zip, which are not for text
        pieces = codecs.iterdecode((content[at : at + _PIECE] for at in range(0, len(content), _PIECE)), encoding)
        if codecs.lookup(encoding).name != "utf-8":
            content = b"".join(piece.encode() for piece in pieces)
        elif not content.isascii():
            for _ in pieces:
                pass
    except (LookupError, UnicodeError) as error:
        raise InputError(
            "The file cannot be read as {encoding} text. Choose another encoding, or save it again as UTF-8.",
            encoding=encoding,
        ) from error
    return content.removeprefix(codecs.BOM_UTF8)
