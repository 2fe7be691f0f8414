"""PDFs that have text: the file is one document, page after page."""

import io
import logging
import re
import unicodedata
from collections.abc import Iterator

from wslabel.document import Document
from wslabel.extras import import_extra
from wslabel.formats.files import InputFile, Placed

_BROKEN_WORD = re.compile(r"\b([^\W\d_]+)([-\xad])\n([^\W\d_]+)")

# pypdf logs the flaws that it gets around, and may quote the file.
logging.getLogger("pypdf").addHandler(logging.NullHandler())
logging.getLogger("pypdf").propagate = False


def read(file: InputFile) -> Iterator[Placed]:
    pypdf = import_extra("pypdf", "pdf")
    with file.opened_as("PDF") as stream:
        content = io.BytesIO(stream.read())  # pypdf jumps about, which gzip does badly
        try:
            pages = [page.extract_text().strip() for page in pypdf.PdfReader(content).pages]
        except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError):
            raise file.unreadable("it is encrypted. Save a copy without protection") from None
    if not any(pages):
        raise file.unreadable("it has no text. If it is a scan, run OCR on it first")
    if not all(pages):
        file.notes["pages without text, which may be scans"] += pages.count("")
    yield str(file.path), Document(file.name, _as_typed("\n".join(filter(None, pages))))


def _as_typed(text: str) -> str:
    """Undo typesetting: ligatures, and hyphens at line ends, as the other words suggest.

    >>> _as_typed("ﬁne and well-\\nknown")
    'fine and well-known'
    >>> _as_typed("I recom-\\nmend her, and recommend improv-\\ning it")
    'I recommend her, and recommend improving it'
    """
    text = re.sub("[\ufb00-\ufb06]", lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = re.sub("[\0\ud800-\udfff]", "\ufffd", text)  # characters that a font does not name
    text = "\n".join(line.rstrip() for line in text.split("\n"))
    words = set(re.findall(r"\w+", _BROKEN_WORD.sub(" ", text).casefold()))
    # Most letters are not hyphenated by their program, and then each hyphen was typed.
    hyphenated = any((a + b).casefold() in words for a, _, b in _BROKEN_WORD.findall(text))

    def mended(found: re.Match[str]) -> str:
        left, hyphen, right = found.groups()
        is_compound = {left.casefold(), right.casefold()} <= words or not right.islower()
        is_one_word = (left + right).casefold() in words or (hyphenated and not is_compound)
        return left + right if is_one_word or hyphen == "\xad" else f"{left}-{right}"

    return _BROKEN_WORD.sub(mended, text)
