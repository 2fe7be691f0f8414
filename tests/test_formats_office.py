"""Workbooks, tables and letters, as office programs save and open them."""

import csv
import datetime
import sys
import zipfile

import pyarrow
import pyarrow.parquet
import pytest

import wslabel
from tests.test_formats import marked
from wslabel.document import Span
from wslabel.errors import WslabelError
from wslabel.formats import read_documents, read_terms

openpyxl = pytest.importorskip("openpyxl")
docx = pytest.importorskip("docx")
pypdf = pytest.importorskip("pypdf")

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1", " =1", "\r=1"]
RISKY = [
    {"id": f"={number}", "text": text, "spans": [[0, 2, "=X"]], "=note": text}
    for number, text in enumerate(FORMULAS)
]


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.tsv", "\t")])
def test_no_cell_of_a_table_is_a_formula(tmp_path, name, delimiter):
    wslabel.write(RISKY, tmp_path / name)
    with (tmp_path / name).open(encoding="utf-8-sig", newline="") as lines:
        cells = [cell for row in csv.reader(lines, delimiter=delimiter) for cell in row]
    assert len(cells) == 32 and not any(cell.strip().startswith((*"=+-@",)) for cell in cells)
    assert [*read_documents(tmp_path / name)] == [*read_documents(RISKY)]


def test_no_cell_of_a_workbook_is_a_formula(tmp_path):
    wslabel.write([*RISKY, "#N/A"], tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    assert [*read_documents(tmp_path / "a.xlsx")][:-1] == [*read_documents(RISKY)]


@pytest.mark.parametrize(
    ("cell", "start"),
    [("'-\nan oak", 6), ("'-\r\n\r\nan oak", 9), ("'-\r\n\r\nan oak", 7)],
)
def test_a_tables_offsets_count_the_text_that_they_fit(tmp_path, cell, start):
    rows = f'text,spans\r\n"{cell} tree","[[{start}, {start + 3}, ""T""]]"\r\n'
    (tmp_path / "a.csv").write_bytes(rows.encode())
    assert marked(*read_documents(tmp_path / "a.csv")) == [("oak", "T")]


def test_a_text_longer_than_a_cell_continues(tmp_path):
    text = "😀\x0c" * 20_000 + "oak"
    wslabel.write(["hi", {"text": text, "spans": [[9, 40_003, "X"]]}], tmp_path / "a.xlsx")
    found = [(d.text, d.spans) for d in read_documents(tmp_path / "a.xlsx")]
    assert found == [("hi", None), (text, [Span(9, 40_003, "X")])]


def test_spans_can_be_reviewed_in_a_workbook(tmp_path):
    path = tmp_path / "a.xlsx"
    wslabel.write([{"text": "oak owl", "spans": [[0, 3, "TREE"], [4, 7, "TREE"]]}], path)
    book = openpyxl.load_workbook(path)
    assert [cell.value for cell in book["spans"][3]][:5] == ["0", "TREE", "owl", 4, 7]
    book["spans"].delete_rows(2)
    book["spans"]["B2"] = "BIRD"
    book.save(path)
    assert marked(*read_documents(path)) == [("owl", "BIRD")]
    book["documents"]["B2"] = "an oak owl"
    book.save(path)
    with pytest.raises(WslabelError, match=r"row 2: span 1 .* not the text at its offsets"):
        list(read_documents(path))


def test_a_workbook_as_people_keep_it(tmp_path, caplog):
    book = openpyxl.Workbook()
    book.active.append(["Notes on this file"])
    sheet = book.create_sheet("Letters")
    header = [None, "ID", " Text ", "Sent"]
    for row in [["Letters of 2020"], [], header, [None, 7, "an oak", datetime.date(2020, 1, 2)]]:
        sheet.append(row)
    for row in [[], header, [None, 8.0, 1984], [None, 9, "= is a sign"], [None, 10, "a_x000D_\nb"]]:
        sheet.append(row)
    book.create_sheet("Old").append(["text"])
    book.save(tmp_path / "a.xlsx")
    assert [(d.id, d.text, d.extra["Sent"]) for d in read_documents(tmp_path / "a.xlsx")] == [
        ("7", "an oak", "2020-01-02"),
        ("8", "1984", ""),
        ("9", "= is a sign", ""),
        ("10", "a\r\nb", ""),
    ]
    assert "'Old'" in caplog.text
    assert read_terms(tmp_path / "a.xlsx")[:2] == ["an oak", "1984"]
    with pytest.raises(WslabelError, match="no column is named 'body'"):
        list(read_documents(tmp_path / "a.xlsx", text_column="body"))


def test_a_parquet_file_of_another_program(tmp_path):
    columns = {
        "id": [1, 2],
        "Body": ["an oak", None],
        "spans": [{"start": [3], "end": [6], "label": ["TREE"]}, None],
        "sent": [datetime.date(2020, 1, 2), None],
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "a.parquet")
    first, second = read_documents(tmp_path / "a.parquet", text_column="body")
    assert (first.id, marked(first), first.extra) == (
        "1",
        [("oak", "TREE")],
        {"sent": "2020-01-02"},
    )
    assert (second.text, second.spans) == ("", None)


def test_a_parquet_file_of_tagged_words(tmp_path):
    datasets = pytest.importorskip("datasets")
    tags = datasets.Sequence(datasets.ClassLabel(names=["O", "B-TREE"]))
    rows = datasets.Dataset.from_list([{"tokens": ["an", "oak"], "ner_tags": [0, 1]}])
    rows.cast_column("ner_tags", tags).to_parquet(tmp_path / "a.parquet")
    [document] = read_documents(tmp_path / "a.parquet")
    assert (document.id, marked(document)) == ("0", [("oak", "TREE")])


def test_parquet_keeps_columns_that_come_late_or_mix_types(tmp_path):
    records = [{"text": "a", "n": 1}] * 1001 + [{"text": "b", "n": "two", "year": 2020}]
    wslabel.write(records, tmp_path / "a.parquet")
    assert [*read_documents(tmp_path / "a.parquet")] == [*read_documents(records)]
    assert pyarrow.parquet.read_schema(tmp_path / "a.parquet").field("year").type == "int64"


def save_pdf(path, *pages, password=None):
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    def named(**items):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in items.items()})

    writer = pypdf.PdfWriter()
    font = named(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for text in pages:
        page, content = writer.add_blank_page(600, 800), DecodedStreamObject()
        lines = "".join(f"({line}) Tj 0 -14 Td " for line in text.splitlines())
        content.set_data(f"BT /F 12 Tf 50 700 Td {lines} ET".encode())
        page[NameObject("/Resources")] = named(Font=named(F=font))
        page.replace_contents(content)
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    writer.write(path)


def save_letter(path):
    def run(text, tag="t"):
        return f"<w:r><w:{tag}>{text}</w:{tag}></w:r>"

    letter = docx.Document()
    letter.sections[0].header.paragraphs[0].text = "Oak College"
    letter.add_paragraph("Dear Committee,").paragraph_format.tab_stops.add_tab_stop(100)
    letter.add_paragraph()
    changed = (
        f"{run('Her ')}<w:del>{run('fair', 'delText')}</w:del><w:ins>{run('best')}</w:ins>"
        f"<w:sdt><w:sdtContent>{run(' work')}</w:sdtContent></w:sdt>"
    )
    paragraph = docx.oxml.parse_xml(f"<w:p {docx.oxml.ns.nsdecls('w')}>{changed}</w:p>")
    letter.element.body.insert(2, paragraph)
    letter.add_table(1, 1).cell(0, 0).text = "Grade\tA"
    letter.add_paragraph("Yours,\nthe dean")
    letter.save(path)


def test_a_folder_of_letters(tmp_path, caplog):
    (tmp_path / "a.txt").write_text("an oak")
    save_letter(tmp_path / "b.DOCX")
    save_pdf(tmp_path / "c.pdf", "a well-\nknown\nash", "", "page three")
    save_pdf(tmp_path / "locked.pdf", "secret", password="x")
    save_pdf(tmp_path / "scan.pdf", "")
    (tmp_path / "~$b.DOCX").write_text("a lock file")
    assert [(document.id, document.text) for document in read_documents(tmp_path)] == [
        ("a.txt", "an oak"),
        (
            "b.DOCX",
            "Oak College\n\nDear Committee,\n\nHer best work\n\nGrade\tA\n\nYours,\nthe dean",
        ),
        ("c.pdf", "a well-known\nash\npage three"),
    ]
    for told in ("locked.pdf: it is encrypted", "scan.pdf: it has no text", "may be scans: 1"):
        assert told in caplog.text
    with pytest.raises(WslabelError, match="run OCR"):
        list(read_documents(tmp_path / "scan.pdf"))


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        archive.writestr("word/document.xml", "")
        archive.filelist[0].file_size = 2**30 + 1
    with pytest.raises(WslabelError, match="more than 1 GB"):
        list(read_documents(tmp_path / "a.docx"))


def test_a_missing_library_gives_its_install_command(tmp_path, monkeypatch):
    save_pdf(tmp_path / "a.pdf", "oak")
    (tmp_path / "b.txt").write_text("ash")
    for module in ("pypdf", "openpyxl"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(WslabelError, match=r"pip install 'wslabel\[pdf\]'"):
        list(read_documents(tmp_path))
    with pytest.raises(WslabelError, match=r"pip install 'wslabel\[xlsx\]'"):
        wslabel.write(["oak"], tmp_path / "a.xlsx")
