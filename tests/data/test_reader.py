"""One sample, saved in the ways that people save it, must read the same or be refused with the cause."""

import csv
import io
import zipfile

import openpyxl
import pytest

from infogap import InputError
from infogap.data import sheets, sources
from infogap.data.samples import read_sample

ROWS = [(1.25, "bénin"), (1234.5, "malin"), (0.003, "bénin"), (-2.5, "malin"), (7.0, "bénin")]
CLASSES = [[1.25, 0.003, 7.0], [1234.5, -2.5]]


def saved(separator=",", number=str, end="\n", header=("id", "taille", "état"), **dialect):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=end, **dialect)
    writer.writerows([header, *((i, number(value), label) for i, (value, label) in enumerate(ROWS))])
    return text.getvalue()


def german(value):
    return f"{value:,}".translate(str.maketrans(",.", ".,"))


def workbook(*titles, above=()):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes on the study"])
    for title in titles:
        sheet = book.create_sheet(title)
        for row in [*above, ("taille", "état"), *ROWS]:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    def run(content, value="taille", label="état", class2="malin", **options):
        path = tmp_path / "sample.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_sample(path, value, label, class2, **options)

    return run


SAME = {
    "plain": saved(),
    "windows": saved(end="\r\n").encode("cp1252"),
    "old mac": saved(end="\r").encode("mac_roman"),
    "byte-order mark": saved().encode("utf-8-sig"),
    "utf-16": saved("\t").encode("utf-16"),
    "utf-16 without a mark": saved("\t").encode("utf-16-be"),
    "semicolons": saved(";"),
    "decimal commas": saved(";", german),
    "quoted decimal commas": saved(",", german),
    "thousands": saved(",", "{:,}".format),
    "thousands in spaces": saved(";", lambda value: german(value).replace(".", "\u202f")),
    "fortran": saved(" ", lambda value: f"{value:.6E}".replace("E", "D")).replace(" ", "   "),
    "typographic minus": saved().replace("-", "−"),
    "bars": saved("|"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "spaces": saved().replace(",", " , "),
    "title": 'The "taille" by état, 2009\nsep=,\n\n' + saved(),
    "blank rows": saved(end="\n\n") + ",,\n  \n",
    "trailing separator": saved().replace("\n", ",\n"),
    "header case": saved(header=("ID", " TAILLE", "E\u0301tat")),
    "label case": saved().replace("malin", "MALIN.", 1).replace("bénin", "Be\u0301nin\0", 1),
    "workbook": workbook("data", above=[["A title"], []]),
}


@pytest.mark.parametrize("name", SAME)
def test_every_way_of_saving_reads_the_same(read, name):
    sample = read(SAME[name])
    assert [side.tolist() for side in sample.values] == CLASSES
    assert not sample.skipped


@pytest.mark.parametrize(
    ("encoding", "word"), [("cp1251", "болен"), ("cp1250", "chorý ťažko"), ("gb18030", "恶性")]
)
def test_a_code_page_is_recognised_by_the_label_asked_for(read, encoding, word):
    content = f"v,l\n1,a\n2,{word}\n3,{word}\n".encode(encoding)
    assert read(content, "v", "l", word).values[1].tolist() == [2, 3]


def test_columns_by_number_need_no_header(read):
    sample = read(saved().partition("\n")[2], "2", "3")
    assert [side.tolist() for side in sample.values] == CLASSES


def test_skipped_rows_are_given_by_their_line_in_the_file(read):
    sample = read('Title\n\ntaille,état\nmm,\n1,"a\n"\n,a\n<0.5,a\n10²,a\n2,malin\ninf,a\n3,NA\n')
    assert [side.tolist() for side in sample.values] == [[1], [2]]
    assert [group.lines for group in sample.skipped] == [(4,), (7,), (8,), (9,), (11,), (12,)]
    assert "'<0.5'" in sample.skipped[2].reason


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("id,taille,état\n1,1,a\n#N/A,2,malin\n#3,9,malin\n", "by line 4, only some rows begin with #"),
        ("taille,état\n", "no rows"),
        ("taile,état\n1,a\n", "did you mean 'taile'"),
        ("taille,taille,état\n1,2,a\n", "both named"),
        ('taille,état\n"1,234",a\n"2,345",malin\n', "decimals or thousands"),
        ("taille;état\n1.234;a\n987;malin\n", "decimals or thousands"),
        ("taille;état\n1.5;a\n2,5;malin\n", "different decimal marks"),
        ("état,taille\na,1,5\nmalin,2,5\n", "line 2 has 3 cells"),
        ("état,taille,note\na,1,\nmalin,2,5,\n", "line 3 has 4 cells"),
        ('taille,état\n1,"a\n2,malin\n3,a\n', "line 2 has a stray quote"),
        ("taille,état\n(1.5),a\n2,malin\n", "may be negative"),
        ("taille,état\n1,a\n2,malin\n3,Total\n", "more than two labels"),
        ("taille,état\n1,a\n2,b\n", "the labels are 'a' (1), 'b' (1)"),
        ("taille,état\n1,malin\n", "no row is of class 1"),
        ("Columns:,taille,état\ntaille,état,id\n1,a,1\n", "both look like the header"),
        (b"\xd0\xcf\x11\xe0 and so on", ".xls"),
        (workbook("first", "second"), "--sheet"),
        (workbook("data")[:-300], "not a sound xlsx"),
    ],
    ids=lambda given: given if isinstance(given, str) else "binary",
)
def test_what_is_ambiguous_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(InputError) as refusal:
        read(content)
    assert cause in str(refusal.value)


def test_options_settle_what_is_ambiguous(read):
    content = "taille;état\n1.234;a\n987;malin\n5;c\n"
    assert read(content, decimal="comma", class1="a").values[0].tolist() == [1234]
    assert read(content, decimal="point", class1=["a", "c"]).values[0].tolist() == [1.234, 5]
    assert read(workbook("first", "second"), sheet="second").values[1].tolist() == CLASSES[1]


def test_an_assumed_reading_is_reported(read):
    assert "three decimals" in read("taille;état\n1,234;a\n2,345;malin\n").notes[0]
    assert "as 1234" in read('taille,état\n1.5,a\n"1,234",malin\n').notes[0]


def test_limits(read, monkeypatch):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as bomb:
        bomb.writestr("xl/workbook.xml", bytes(50_000))
    monkeypatch.setattr(sources, "MAX_BYTES", 10_000)
    monkeypatch.setattr(sheets, "MAX_ROWS", 100)
    for content in (archive.getvalue(), saved() * 200, "taille,état\n" + "1,a\n" * 100):
        with pytest.raises(InputError, match="past the limit"):
            read(content)
