"""`sqoop export` to real servers."""

import gzip

import pytest
from sqoop_runner import Sqoop

NULLS = r"--input-null-string '\\N' --input-null-non-string '\\N'"
ALL = "SELECT * FROM stock ORDER BY 1"


@pytest.fixture
def sqoop(hive, database):
    database.sql("CREATE TABLE stock (id INT PRIMARY KEY, name VARCHAR(12), price DECIMAL(9,2))")
    return Sqoop(hive, database)


def export(sqoop, content, name="rows.txt"):
    return f"export --table stock --export-dir file://{sqoop.hive.write(name, content)}"


def test_a_hive_table_by_its_folder(sqoop):
    sqoop.hive.sql(r"""CREATE TABLE t (a INT, b STRING, c DOUBLE);
        INSERT INTO t VALUES (1, '普洱🍵', 1e6), (2, NULL, NULL);
        INSERT INTO t VALUES (3, "'); --\\", 0.5)""")
    command = r"""export --table stock --export-dir /user/hive/warehouse/t --batch -m 1
        --input-fields-terminated-by '\001'"""
    assert "--input-null-non-string" in sqoop.error(command)
    assert "Exported 3 records." in sqoop(f"{command} {NULLS}").stderr
    rows = sqoop.database.sql("SELECT id, char_length(name), price FROM stock ORDER BY 1")
    assert rows == ["1\t3\t1000000.00", "2\tNULL\tNULL", "3\t7\t0.50"]
    assert sqoop.database.sql("SELECT id FROM stock WHERE name = '普洱🍵'") == ["1"]


def test_text_as_sqoop_reads_it(sqoop):
    text = '\ufeff"a,""b",1\r\nnull,2\n\n,3,surplus\n"x\\"",4'
    command = export(sqoop, gzip.compress(text.encode()), "rows.gz")
    result = sqoop(
        rf"""{command} --columns name,id --optionally-enclosed-by '"' --escaped-by '\\'"""
    )
    assert "more than 2 fields" in result.stderr
    assert sqoop.database.sql(ALL) == ['1\ta,"b\tNULL', "2\tNULL\tNULL", "3\t\tNULL", '4\tx"\tNULL']


def test_updates_and_upserts(sqoop):
    sqoop(export(sqoop, "1,a,1\n2,b,2\n"))
    changes = export(sqoop, "2,B,20\n3,c,3\n3,C,\n") + " --update-key id"
    assert "2 of the rows matched nothing" in sqoop(changes).stderr
    assert sqoop.database.sql(ALL) == ["1\ta\t1.00", "2\tB\t20.00"]
    assert "names no column" in sqoop.error(export(sqoop, "9,z,9\n", "new") + " --update-key ''")
    sqoop(f"{changes} --update-mode allowinsert")
    assert sqoop.database.sql(ALL) == ["1\ta\t1.00", "2\tB\t20.00", "3\tC\tNULL"]


@pytest.mark.parametrize(
    ("last_line", "message"),
    [
        ("1,again,1", "lines 2001 to 2002 of"),
        ("0,far too long for it,1", "too long"),
        ("0,a,cheap", "cheap"),
        ("0\ta\t1", "line 2002 of"),
    ],
)
def test_one_bad_row_undoes_all(sqoop, last_line, message):
    text = "".join(f"{n},tea,1\n" for n in range(1, 2002)) + last_line
    assert message in sqoop.error(export(sqoop, text))
    assert sqoop.database.sql(ALL) == []


def test_a_cut_connection_undoes_all(sqoop):
    command = export(sqoop, "".join(f"{n},tea,1\n" for n in range(20_000)))
    with sqoop.cut_after(150_000) as cut:
        assert "cannot export lines" in cut.error(command)
    assert sqoop.database.sql(ALL) == []
    sqoop(command)
    assert sqoop.database.sql("SELECT count(*), sum(id) FROM stock") == ["20000\t199990000"]


def test_hcatalog(sqoop):
    sqoop.hive.sql("""
        CREATE TABLE t (price DECIMAL(9,2), id INT, name STRING) PARTITIONED BY (dt DATE)
        STORED AS ORC;
        INSERT INTO t VALUES (1.5, 1, '', '2024-01-01'), (NULL, 2, NULL, '2024-01-01'),
          (3, 3, 'late', '2024-01-02')""")
    folder = "export --table stock --export-dir /user/hive/warehouse/t/dt=*"
    assert "--hcatalog-table" in sqoop.error(folder)
    sqoop("""export --table stock --hcatalog-table t
          --hcatalog-partition-keys dt --hcatalog-partition-values 2024-01-01""")
    assert sqoop.database.sql(ALL) == ["1\t\t1.50", "2\tNULL\tNULL"]


@pytest.mark.parametrize(
    ("there", "back"),
    [
        ("--target-dir /t --mysql-delimiters", "--export-dir /t --mysql-delimiters"),
        ("--hcatalog-table t --create-hcatalog-table", "--hcatalog-table t"),
    ],
)
def test_round_trip(hive, database, there, back):
    is_mysql = database.kind == "mysql"
    blob, moment = ("MEDIUMBLOB", "DATETIME(6)") if is_mysql else ("BYTEA", "TIMESTAMP")
    content = bytes(range(256)).hex() * 300
    literal = f"x'{content}'" if is_mysql else rf"'\x{content}'"
    columns = f"(s TEXT, b {blob}, yes BOOLEAN, n DECIMAL(38,9), d DOUBLE PRECISION, at {moment})"
    database.sql(f"""CREATE TABLE first {columns}; CREATE TABLE second {columns};
        INSERT INTO first VALUES (NULL, NULL, NULL, NULL, NULL, NULL),
        ('it''s,\n🙂', {literal}, true, -12345678901234567890123456789.000000001,
         0.1e0 + 0.2e0, '2024-02-29 01:02:03.000004')""")
    sqoop = Sqoop(hive, database)
    sqoop(f"import --table first {there}")
    sqoop(f"export --table second {back}")
    shown = f"SELECT s, {'hex(b)' if is_mysql else 'b'}, yes, n, d, at FROM {{}} ORDER BY n"
    assert database.sql(shown.format("second")) == database.sql(shown.format("first"))


def test_mysql_tables_that_cannot_keep_the_promises(hive, mysql):
    mysql.sql("CREATE TABLE stock (id INT, y YEAR, flag BIT(1)) ENGINE = MyISAM")
    sqoop = Sqoop(hive, mysql)
    result = sqoop(
        export(sqoop, "1,2024-01-01,true\n") + " --update-key id --update-mode allowinsert"
    )
    assert "has no transactions" in result.stderr
    assert "has no unique key" in result.stderr
    assert mysql.sql("SELECT id, y, flag + 0 FROM stock") == ["1\t2024\t1"]
