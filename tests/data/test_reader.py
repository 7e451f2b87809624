"""One sample, saved in the ways that people save it, must read the same or be refused with the cause."""

import bz2
import csv
import gzip
import io
import lzma
import re
import tarfile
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


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(content):
    file, member = io.BytesIO(), tarfile.TarInfo("sample.csv")
    member.size = len(content)
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


def sheet_of(rows, merged=()):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [("taille", "état"), *rows]:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(file)
    return file.getvalue()


def lines(header, row):
    return header + "\n" + "".join(row.format(i=i, n=i + 1, v=v, s=s) + "\n" for i, (v, s) in enumerate(ROWS))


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
    "old mac": saved(end="\r"),
    "byte-order mark": saved().encode("utf-8-sig"),
    "utf-16": saved("\t").encode("utf-16"),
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
    "gzip": gzip.compress(saved().encode()),
    "bzip2": bz2.compress(saved().encode()),
    "xz": lzma.compress(saved().encode()),
    "tar": tarred(saved().encode()),
    "zip from a Mac": zipped({"data/": "", "data/a.csv": saved(), "__MACOSX/data/._a.csv": "x"}),
    "zipped workbook": zipped({"a.xlsx": workbook("data")}),
    "write.table": lines('"taille" "état"', '"{n}" {v} "{s}"'),
    "row names with quotes": lines('"taille" "état"', r'"car \"{n}\" 5\"" {v} "{s}"'),
    "row names with commas": lines('"taille","état"', r'"\"a, {n}",{v},"{s}"'),
    "a backslash before a closing quote": lines("path,taille,état", '"C:\\",{v},"{s}"'),
    "pandas without an index label": lines("id,taille,état", "{i},1{i},{v},{s}"),
    "pandas with two levels": lines("taille;état", "a;{i};{v};{s}"),
    "pandas with a blank last column": lines("taille,état,note", "{i},{v},{s},"),
    "a separator after each row": lines("id,taille,état,site", "{i},{v},{s},x,"),
    "to_string": lines("     taille  full name   état note", "{i}  {v:8.3f}      A. B.  {s}     "),
    "to_string, names on the left": lines("   taille     mean x   état", "{i}  {v:<9}  1.5      {s}"),
    "to_string, label as the index": lines("         taille\nétat           ", "{s}  {v:8.3f}"),
    "to_string, a blank column": lines(
        "  empty   taille  état         when", "{i}       {v:8.3f} {s} 1 March 10:00"
    ),
    "single spaces around a blank": lines("taille note état", "{i} {v}  {s}"),
    "double spaces": lines("taille état", "{v}  {s}"),
    "cells that overflow their places": lines("taille état  id", "{v:5}  {s} {i}"),
    "percent": saved(";", lambda value: f"{value * 100:g} %".replace(".", ",")),
    "currency": saved(",", lambda value: f"{'-' * (value < 0)}${abs(value):,}"),
    "merged labels": sheet_of(sorted(ROWS, key=lambda row: row[1]), ["B2:B4", "B5:B6"]),
    "workbook": workbook("data", above=[["A title"], []]),
}


@pytest.mark.parametrize("name", SAME)
def test_every_way_of_saving_reads_the_same(read, name):
    sample = read(SAME[name])
    assert [side.tolist() for side in sample.values] == CLASSES
    assert not sample.skipped


@pytest.mark.parametrize(
    ("encoding", "word"),
    [("cp1251", "болен"), ("mac_roman", "bénin"), ("gb18030", "恶性"), ("utf-16-be", "ill")],
)
def test_another_encoding_is_asked_for_by_name(read, encoding, word):
    content = f"v,l\n1,a\n2,{word}\n3,{word}\n".encode(encoding)
    with pytest.raises(InputError, match="--encoding"):
        read(content, "v", "l", word)
    assert read(content, "v", "l", word, encoding=encoding).values[1].tolist() == [2, 3]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-32", "cp1252"])
@pytest.mark.parametrize("word", ["é", "±", "€ µ³"])
def test_symbols_do_not_mislead_the_choice_of_encoding(read, encoding, word):
    assert read(f"{word},l\n1,a\n2,{word}\n".encode(encoding), word, "l", word).labels == ("a", word)


def test_a_code_page_needs_no_name_if_it_is_only_in_other_columns(read):
    assert read("v,l,メモ\n1,a,、\n2,b,、\n".encode("cp932"), "v", "l", "b").values[1].tolist() == [2]


def test_aligned_columns_are_found_from_every_row(read):
    rows = [(1, "ill")] * 300 + [(12345.5, "not ill")]
    content = "            v       y\n" + "".join(f"{i:<4}{v:9} {y:>7}\n" for i, (v, y) in enumerate(rows))
    sample = read(content + "\n[301 rows x 2 columns]", "v", "y", "not ill")
    assert (len(sample.values[0]), sample.values[1].tolist()) == (300, [12345.5])
    assert [group.lines for group in sample.skipped] == [(304,)]


@pytest.mark.parametrize(
    "content",
    [
        "age,taille,état\n0,54,12,a\n1,61,7,malin\n2,47,9,a\n",
        "id,taille,état\n0,1,12,a\n1,2,7,malin\n2,3,9,a\n",
        '"id","taille","état"\n"4",54,12,"a"\n"9",61,7,"malin"\n"2",47,9,"a"\n',
    ],
)
def test_row_names_before_whole_numbers(read, content):
    sample = read(content)
    assert [side.tolist() for side in sample.values] == [[12, 9], [7]]
    assert "as its name" in sample.notes[0]


def test_formulas_that_were_never_calculated_are_listed(read):
    content = sheet_of([(1, "a"), ("=A2*2", '=IF(A3>1,"b","a")'), (3, "=B2"), (4, "malin")])
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}

    def saved_as(value):
        return zipped({name: re.sub(rb"<v ?/>|<v></v>", value, part) for name, part in parts.items()})

    for uncalculated in (content, saved_as(b"<v>0</v>")):  # as openpyxl and XlsxWriter leave them
        skipped = read(uncalculated).skipped
        assert [(group.lines, "never calculated" in group.reason) for group in skipped] == [
            ((3,), True),
            ((4,), True),
        ]
    assert read(saved_as(b"<v>7</v>"), class1="7").values[0].tolist() == [7, 3]


def test_rows_that_are_merged_whole_count_once(read):
    content = sheet_of([(1, "a"), (), (2, "malin"), ()], ["A2:A3", "B2:B3", "A4:A5", "B4:B5"])
    assert [side.tolist() for side in read(content).values] == [[1], [2]]


@pytest.mark.parametrize(
    ("labels", "class1", "classes"),
    [
        ("Aa aa Aa NA", None, [[0, 2], [1]]),
        ("AA aa Aa aa.", "Aa", [[2], [1, 3]]),
        ("bb aa Aa BB", None, [[0, 3], [1, 2]]),
        ("bb aa Aa BB", ["Aa", "bb"], [[0, 2, 3], [1]]),
        ("- aa - #DIV/0!", None, [[0, 2], [1]]),
        ("- aa b None", None, [[2], [1]]),
    ],
)
def test_which_labels_are_one_class(read, labels, class1, classes):
    content = "v,l\n" + "".join(f"{i},{label}\n" for i, label in enumerate(labels.split()))
    assert [side.tolist() for side in read(content, "v", "l", "aa", class1=class1).values] == classes


def test_a_long_column_is_held_to_the_same_rules_throughout(read):
    start = "taille;état\n" + "1,5;a\n" * 3000
    sample = read(start + "1_0;a\n2024-03-01;a\n-2,5e1;malin\n")
    assert (sample.values[0].sum(), sample.values[1].tolist(), len(sample.skipped)) == (4500, [-25], 2)
    with pytest.raises(InputError, match="different decimal marks"):
        read(start + "2.5;malin\n")
    with pytest.raises(InputError, match="differ in their %"):
        read(start.replace("5;", "5%;", 1024) + "2;malin\n")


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
        ("état,taille,note\na,1,5,\nmalin,2,25,\n", "'1,5' may be one number"),
        ("état,taille,\na,1,5\nmalin,2,25\n", "'1,5' may be one number"),
        ("taille,état\n1,5,a\n2,25,malin\n3,75,a\n", "line 2 has 3 cells"),
        ("id,taille,état\n0,11,5,a\n1,7,25,malin\n2,9,75,a\n", "'11,5' may be one number"),
        ("taille,état\n1,234.5,a\n2,345.5,malin\n", "'1,234.5' may be one number"),
        ("taille;état\n1.5;7;a\n2.5;8;malin\n", "row names need a name"),
        ("taille,état\n10%,a\n12,malin\n", "differ in their %"),
        (
            "    taille   état\n0      1.5      a\n..     ...    ...\n99     2.5  malin\n",
            "in place of some rows",
        ),
        ('[{"taille": 1, "état": "a"}]', "is JSON"),
        ("<html><table>", "HTML"),
        (b"<stata_dta><header>", "Stata"),
        (b"\x72\x02\x01\x00\x05\x00", "Stata"),
        (b"$FL2@(#) SPSS", "SPSS"),
        (bytes(12) + b"\xc2\xea\x81\x60", "SAS"),
        (gzip.compress(b"X\n\0\0\0\3"), "RDS"),
        (b"PAR1\x15\x04", "Parquet"),
        (bytes(range(32)) * 9, "not text"),
        (gzip.compress(saved().encode())[:-9], "cut short"),
        (zipped({"a.csv": saved(), "b.csv": saved()}), "2 files ('a.csv', 'b.csv')"),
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
    assert read("état,taille,n\na,1,5,\nmalin,2,7,\n", decimal="point").values[1].tolist() == [2]
    assert read(workbook("first", "second"), sheet="second").values[1].tolist() == CLASSES[1]


def test_an_assumed_reading_is_reported(read):
    assert "three decimals" in read("taille;état\n1,234;a\n2,345;malin\n").notes[0]
    assert "1% is 0.01" in read("taille,état\n0,a\n10.5%,malin\n").notes[0]
    assert "decimals of 'taille'" in read("état,taille,comment\na,1,5\nmalin,2,25\n").notes[0]
    assert "as 1234" in read('taille,état\n1.5,a\n"1,234",malin\n').notes[0]


def test_limits(read, monkeypatch):
    bombs = [zipped({"xl/workbook.xml": bytes(50_000)}), tarred(bytes(50_000))]
    bombs += [module.compress(bytes(50_000)) for module in (gzip, bz2, lzma)]
    monkeypatch.setattr(sources, "MAX_BYTES", 10_000)
    monkeypatch.setattr(sheets, "MAX_ROWS", 100)
    for content in (*bombs, saved() * 200, "taille,état\n" + "1,a\n" * 100):
        with pytest.raises(InputError, match="past the limit"):
            read(content)
