"""hive --format"""

import csv
import io
import json
import subprocess

import pytest

TEXTS = [
    "plain",
    "",
    "a,b",
    'say "hi"',
    "tab\there",
    "two\nlines",
    "back\\slash",
    "龙井 👍",
    "NULL",
]
AWKWARD = "SELECT explode(array({})) AS text".format(
    ", ".join(f"decode(unhex('{text.encode().hex()}'), 'UTF-8')" for text in TEXTS)
)
MANY = "SELECT pos FROM (SELECT posexplode(split(space(199999), ' '))) t"


def printed(hive, name, script):
    result = hive.run("-S", "--format", name, "-e", script)
    assert result.status == 0, result.stderr
    return result.stdout


def test_csv_reads_back(hive):
    rows = list(csv.reader(io.StringIO(printed(hive, "csv", AWKWARD))))
    assert rows == [["text"], *([text] for text in TEXTS)]
    script = "SELECT NULL a, '' `b,c`, array(1, 2) d, unhex('ff00') e"
    assert printed(hive, "csv", script) == 'a,"b,c",d,e\n,"","[1,2]",/wA=\n'
    assert printed(hive, "csv", "SET hive.cli.print.header=false; SELECT 1, 2") == "1,2\n"


def test_tsv_keeps_a_row_on_its_line(hive):
    script = r"SELECT 'a\tb\nc\\N' x, NULL y"
    assert printed(hive, "tsv", script) == "x\ty\na\\tb\\nc\\\\N\t\\N\n"


def test_json_has_types(hive):
    assert json.loads(printed(hive, "json", AWKWARD)) == [{"text": text} for text in TEXTS]
    values = {
        "9007199254740993": 9007199254740993,
        "1.5BD": 1.5,
        "1e20": 1e20,
        "double('NaN')": "NaN",
        "true": True,
        "NULL": None,
        "'7'": "7",
        "DATE '2024-02-29'": "2024-02-29",
        "map(1, array(NULL, 'x'))": {"1": [None, "x"]},
        "named_struct('b', unhex('ff00'))": {"b": "/wA="},
        "create_union(1, 0, 'u')": {"1": "u"},
    }
    [row] = json.loads(printed(hive, "json", "SELECT " + ", ".join(values)))
    assert list(row.values()) == list(values.values())


def test_json_is_valid_whatever_the_rows(hive):
    hive.write("latin.txt", b"caf\xe9\n")
    hive.sql("""SET skep.text.checks=false; CREATE TABLE t (s STRING);
        LOAD DATA LOCAL INPATH 'latin.txt' INTO TABLE t""")
    rows = json.loads(printed(hive, "json", "SELECT * FROM t a, t b"))
    assert [list(row.values()) for row in rows] == [["caf\ufffd"] * 2]
    assert json.loads(printed(hive, "json", "SELECT * FROM t WHERE false")) == []
    assert json.loads(printed(hive, "json", MANY)) == [{"pos": n} for n in range(200_000)]
    assert json.loads(printed(hive, "json", "DESCRIBE t")) == [
        {"col_name": "s", "data_type": "string", "comment": ""}
    ]


def test_markdown_keeps_text_as_text(hive):
    script = r"SELECT 'a|b\n<i>*_x_*' AS unit_name, 2 AS n"
    assert printed(hive, "markdown", script).split("\n") == [
        "| unit_name | n |",
        "| --- | ---: |",
        r"| a\|b<br>\<i\>\*\_x\_\* | 2 |",
        "",
        "",
    ]


def test_a_table_in_a_pipe_is_whole_and_widens_as_it_must(hive):
    lines = printed(hive, "table", MANY).splitlines()
    cells = [line.strip("| ") for line in lines]
    assert [cell for cell in cells if cell.isdigit()] == [str(n) for n in range(200_000)]
    assert lines[-2:] == ["| 199999 |", "+--------+"]
    assert printed(hive, "table", "SELECT 1 n WHERE false") == "+---+\n| n |\n+---+\n"


@pytest.mark.parametrize(
    "text", ["👨\u200d👩\u200d👧", "🇨🇳", "❤\ufe0f", "👍🏽", "茶", "ｘ", "e\u0301e\u0301"]
)
def test_what_takes_two_cells(hive, text):
    assert printed(hive, "table", f"SELECT '{text}' s").startswith("+----+\n")


@pytest.mark.parametrize("name", ["csv", "table"])
def test_a_reader_may_leave_early(hive, name):
    script = f"{MANY} ORDER BY pos; SHOW FUNCTIONS; CREATE TABLE reached (n INT)"
    with hive.start("--format", name, "-e", script, stderr=subprocess.DEVNULL) as process:
        process.stdout.readline()
        process.stdout.close()
    assert process.returncode == 0
    assert hive.sql("SHOW TABLES") == ["reached"]


def test_the_format_is_a_setting_too(hive):
    assert hive.sql("SET skep.cli.format=csv; SELECT 1 a, 2 b") == ["a,b", "1,2"]
    assert "markdown" in hive.error("SET skep.cli.format=xml")
    result = hive.run("--format", "xml", "-e", "CREATE TABLE t (n INT)")
    assert (result.status, hive.sql("SHOW TABLES")) == (1, [])
