"""What kind of file a source is, by its name and its first bytes."""

import re
import zipfile
from pathlib import PurePath

from deadpan.errors import DeadpanError
from deadpan.tables.source import Source

TEXT_FORMATS = ("csv", "tsv", "jsonl", "json", "lines", "mail", "whatsapp")
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_PARQUET = b"PAR1\x15"
_BY_SUFFIX = {
    **{".csv": "csv", ".tsv": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "json"},
    **{".mbox": "mail", ".eml": "mail"},
}
_SAVE_AS_TEXT = "Copy its texts into a spreadsheet, or into a text file with one on each line."
_UNPACK = "Unpack it first."
_REFUSED = {
    rb"\s*%PDF-": f"a PDF document, not a table. {_SAVE_AS_TEXT}",
    rb"\{\\rtf": f"an RTF document, not a table. {_SAVE_AS_TEXT}",
    rb"\xd0\xcf\x11\xe0": (
        "an old or password-protected Office file. Save it as xlsx or CSV, with no password."
    ),
    rb"!BDN": "an Outlook data file. Export the mail as CSV or mbox.",
    rb"SQLite format 3\0": "an SQLite database. Export the table as CSV.",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture, not a table. Give a file of texts.",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a": f"packed, but not by zip, gzip or zstd. {_UNPACK}",
    rb"(?s).{257}ustar[\0 ][0 ]": f"a tar archive. {_UNPACK}",
}
_REFUSED_PACKAGES = {
    "word/document.xml": f"a Word document, not a table. {_SAVE_AS_TEXT}",
    "ppt/presentation.xml": f"a PowerPoint presentation, not a table. {_SAVE_AS_TEXT}",
    "xl/workbook.bin": "a binary Excel workbook. Save it as xlsx or CSV.",
    "mimetype": "an OpenDocument file or an e-book. Save it as xlsx or CSV.",
    "Index/Document.iwa": "a Numbers or Pages document. Export it as xlsx or CSV.",
}
_UNPRINTABLE = re.compile("[\0-\x06\x0e-\x1a\x1c-\x1f]")
_MARKUP = re.compile(r"\s*(<!doctype html|<html|<\?xml|<table[ >])", re.IGNORECASE)


def suffix_of(name: str) -> str:
    """The ending that tells the format: `.csv` for `a.CSV.gz`."""
    return PurePath(re.sub(r"\.(gz|zstd?)$", "", name.lower())).suffix


def is_document_package(source: Source) -> bool:
    """Whether a zip file is one document, as an xlsx or docx file is, and not an archive."""
    return not zip_members(source).keys().isdisjoint({"[Content_Types].xml", *_REFUSED_PACKAGES})


def stated_format(source: Source, given: str | None) -> str | None:
    """`xlsx`, `parquet` or one of `TEXT_FORMATS`; None for text that only its content can tell."""
    head, suffix = source.head(), suffix_of(source.name)
    _refuse(source, [what for start, what in _REFUSED.items() if re.match(start, head)])
    if head.startswith(ZIP):
        members = zip_members(source)
        _refuse(source, [what for name, what in _REFUSED_PACKAGES.items() if name in members])
        return "xlsx"
    if head.startswith(_PARQUET):
        return "parquet"
    sample = source.sample()
    if not given and (_MARKUP.match(sample) or suffix in (".html", ".htm", ".xml")):
        raise DeadpanError(
            f"{source.name} is an HTML or XML document, not a table. Save it as CSV or xlsx. "
            "If each line is a text, set --format to lines."
        )
    if not given and suffix in (".xlsx", ".parquet"):
        return suffix[1:]
    if len(_UNPRINTABLE.findall(sample)) > 1 + len(sample) // 20:
        raise DeadpanError(
            f"{source.name} is a binary file or a damaged one, not a table. Save it as CSV or "
            "xlsx. If it is text, set --encoding to its encoding."
        )
    return given or _BY_SUFFIX.get(suffix)


def _refuse(source: Source, descriptions: list[str]) -> None:
    if descriptions:
        raise DeadpanError(f"{source.name} is {descriptions[0]}")


def zip_members(source: Source) -> dict[str, int]:
    """The names in a zip file, with their unpacked sizes."""
    source.make_seekable()
    with source.open() as stream:
        try:
            with zipfile.ZipFile(stream) as archive:
                return {member.filename: member.file_size for member in archive.infolist()}
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise DeadpanError(
                f"{source.name} is a truncated, damaged xlsx or zip file. Copy or save it again."
            ) from error
