"""Where a workbook has errors such as #DIV/0!, which its reader takes for empty cells."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import IO
from xml.etree import ElementTree

_BY_CODE = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!"}
_OTHER = "#N/A"
_ROW, _SHEET, _ERRORS = 0, 156, (3, 11)  # the numbers of records in an .xlsb file

Found = Iterator[tuple[int, int, str]]  # a row and a column, both from 0, and the error


def error_cells(data: bytes, title: str) -> Found:
    """The errors in the sheet of this title."""
    if not data.startswith(b"PK"):
        yield from _in_xls(data, title)
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name.lower(): name for name in archive.namelist()}
        if "content.xml" in members:
            if _mentions(archive, "content.xml", rb'value-type="error"'):
                yield from _in_ods(archive.open("content.xml"), title)
        elif member := members.get(_sheet_path(archive, title).lower()):
            if member.endswith(".bin"):
                yield from _in_xlsb(archive.read(member))
            elif _mentions(archive, member, rb"""t=["']e["']"""):
                yield from _in_xlsx(archive.open(member))


def _mentions(archive: zipfile.ZipFile, member: str, pattern: bytes) -> bool:
    """A quick look, which spares most workbooks a second parse."""
    with archive.open(member) as file:
        tail = b""
        while piece := file.read(2**22):
            if re.search(pattern, tail + piece):
                return True
            tail = piece[-40:]
    return False


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _attributes(element: ElementTree.Element) -> dict[str, str]:
    return {_local(name): value for name, value in element.items()}


def _sheet_path(archive: zipfile.ZipFile, title: str) -> str:
    book = next((n for n in archive.namelist() if re.search(r"workbook\.(xml|bin)$", n)), "")
    folder, name = posixpath.split(book)
    if book.endswith(".bin"):
        sheets = (
            _strings(body[8:]) for kind, body in _records(archive.read(book)) if kind == _SHEET
        )
        ids = {sheet: key for key, sheet in sheets}
    else:
        elements = ElementTree.fromstring(archive.read(book)).iterfind(".//{*}sheet")
        ids = {one["name"]: one["id"] for one in map(_attributes, elements)}
    links = ElementTree.fromstring(archive.read(posixpath.join(folder, "_rels", f"{name}.rels")))
    target = next((link.attrib["Target"] for link in links if link.get("Id") == ids.get(title)), "")
    return posixpath.join(folder, target).lstrip("/")


def _in_xlsx(xml: IO[bytes]) -> Found:
    row = 0
    for _, element in ElementTree.iterparse(xml):
        if _local(element.tag) == "row":
            row, column = int(element.get("r", row + 1)), 0
            for cell in element:
                column = column_number(cell.get("r", "").rstrip("0123456789")) or column + 1
                if cell.get("t") == "e":
                    yield row - 1, column - 1, cell.findtext("{*}v") or _OTHER
            element.clear()


def column_number(letters: str) -> int:
    """
    >>> column_number("A"), column_number("AB")
    (1, 28)
    """
    return sum((ord(letter) - 64) * 26**at for at, letter in enumerate(reversed(letters)))


def _in_ods(xml: IO[bytes], title: str) -> Found:
    row, sheet = 0, None
    for event, element in ElementTree.iterparse(xml, ("start", "end")):
        if (event, _local(element.tag)) == ("start", "table"):
            row, sheet = 0, _attributes(element).get("name")
        elif (event, _local(element.tag)) == ("end", "table-row"):
            rows, column = int(_attributes(element).get("number-rows-repeated", 1)), 0
            for cell in element if sheet == title else ():
                columns = int(_attributes(cell).get("number-columns-repeated", 1))
                if ("value-type", "error") in ((_local(k), v) for k, v in cell.items()):
                    text = cell.findtext("{*}p") or _OTHER
                    for at in range(rows * columns):
                        yield row + at // columns, column + at % columns, text
                column += columns
            row += rows
            element.clear()


def _in_xls(data: bytes, title: str) -> Found:
    import xlrd

    how = {"logfile": io.StringIO(), "on_demand": True, "ignore_workbook_corruption": True}
    with xlrd.open_workbook(file_contents=data, **how) as book:
        sheet = book.sheet_by_name(title)
        for row in range(sheet.nrows):
            for column, kind in enumerate(sheet.row_types(row)):
                if kind == xlrd.XL_CELL_ERROR:
                    yield row, column, _BY_CODE.get(sheet.cell_value(row, column), _OTHER)


def _in_xlsb(data: bytes) -> Found:
    row = 0
    for kind, body in _records(data):
        if kind == _ROW:
            row = int.from_bytes(body[:4], "little")
        elif kind in _ERRORS:
            yield row, int.from_bytes(body[:4], "little"), _BY_CODE.get(body[8], _OTHER)


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Each starts with its kind and its length, in seven bits to a byte."""
    file = io.BytesIO(data)

    def number() -> int:
        [byte] = file.read(1)
        return byte if byte < 128 else byte - 128 + 128 * number()

    while file.tell() < len(data):
        yield number(), file.read(number())


def _strings(body: bytes) -> list[str]:
    """The two at the start, each after its length."""
    file = io.BytesIO(body)
    lengths = (int.from_bytes(file.read(4), "little", signed=True) for _ in range(2))
    return [file.read(2 * max(length, 0)).decode("utf-16-le") for length in lengths]
