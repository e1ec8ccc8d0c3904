"""Bytes to text."""

import codecs
import re
from mmap import mmap
from typing import TypeAlias

import chardet
import numpy as np

from pca_core.errors import Cure, Doubt, InputError, Message, Notice

Content: TypeAlias = bytes | mmap

BIG5 = "big5hkscs"  # chardet takes French for it, so it is only offered, and only where it fits best
ENCODINGS = ("utf-8", "utf-16", "gb18030", "cp932", "cp949", "cp1252", "cp1250", "cp1251", "cp1254", BIG5)
CLOSE = 1 / 3  # of the best confidence
_VARIANTS = ("ascii", "utf-8-sig", "utf-16-le", "utf-16-be")
_PIECE = 200_000
_CHOOSE = Cure(Message("Choose the encoding"), encoding=...)


def detect_encoding(content: Content) -> tuple[str, list[Notice]]:
    """The encoding and, unless it is Unicode, a notice that shows a name as it was read."""
    sample = content[:_PIECE]
    found = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=ENCODINGS + _VARIANTS, compat_names=False
    )
    best, *others = [each for each in found if each["encoding"] != BIG5]
    others += [found[0]] if found[0]["encoding"] == BIG5 else []
    if best["encoding"] is None:
        raise InputError("The file is not a table in a known format. Save it as CSV or xlsx.", code="unknown_format")
    encoding = best["encoding"].removesuffix("-sig").replace("ascii", "utf-8")
    if encoding.startswith("utf"):
        return encoding, []
    cells = [cell.strip() for cell in re.split(rb'[,;"\t\r\n]', sample) if not cell.isascii()]
    said = Message("Read in the encoding {encoding}, which gives names such as “{name}”.")
    for rival in (other["encoding"] for other in others if other["confidence"] > CLOSE * best["confidence"]):
        for cell in cells:
            name, other_name = (cell.decode(each or encoding, "replace")[:20] for each in (encoding, rival))
            if name != other_name:
                cures = [Cure(Message("Read it as “{name}”", name=other_name), encoding=rival), _CHOOSE]
                return encoding, [Doubt(said.template, code="encoding", cures=cures, encoding=encoding, name=name)]
    name = b"".join(cells[:1]).decode(encoding, "replace")[:20]
    return encoding, [Notice(said.template, code="encoding", cures=[_CHOOSE], encoding=encoding, name=name)]


def as_utf8(content: Content, encoding: str) -> Content:
    """The same text in UTF-8. A large file is never held as one string, and one in ASCII is not even copied."""
    if encoding == "utf-8" and np.frombuffer(content, np.int8).min(initial=0) == 0:
        return content
    pieces = (content[at : at + _PIECE] for at in range(0, len(content), _PIECE))
    try:
        b"\0".decode(encoding, "ignore")  # refuses codecs such as zip, which are not for text
        text = b"".join(piece.encode() for piece in codecs.iterdecode(pieces, encoding))
    except (LookupError, UnicodeError) as error:
        raise InputError(
            "The file cannot be read as {encoding} text.", code="wrong_encoding", encoding=encoding, cures=[_CHOOSE]
        ) from error
    return text.removeprefix(codecs.BOM_UTF8)
