"""Sqoop's command line, its smaller tools, and incremental imports and saved jobs."""

import shlex
from dataclasses import replace

import pytest
from database_servers import PASSWORD, USER, free_port
from sqoop_runner import Sqoop, add_numbered_rows


def bare(hive, command):
    result = hive.run(*shlex.split(command), program="sqoop")
    assert PASSWORD not in result.stdout + result.stderr
    return result


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("codegen", "the tool `codegen`"),
        ("import --as-avrodatafile", "does not support --as-avrodatafile"),
        ("export --hive-import", "sqoop export does not support --hive-import"),
        (f"import --pasword={PASSWORD}", "did you mean `--password`"),
        (f"import --password two {PASSWORD}", "stray word after --password"),
        ("import --table", "--table needs a value"),
        ("import --table t", "--connect is needed"),
        ("import --table t --query q", "--query cannot be used with --table"),
        ("import --table t -m 0", "--num-mappers must be"),
        ("import --table t --incremental append", "--check-column is needed"),
        (f"list-tables --connect jdbc:oracle:thin:me/{PASSWORD}@db", "no driver for jdbc:oracle"),
        (f"list-tables --connect jdbc:mysql://me:{PASSWORD}@127.0.0.1/x", "only after a `?`"),
        ("list-tables --connect jdbc:mysql://127.0.0.1:0/x", "HOST:PORT"),
        ("list-tables --connect jdbc:mysql://127.0.0.1:{port}/x?sslMode=VERFY_CA", "`sslMode`"),
        ("--options-file absent.txt", "absent.txt"),
        ("job --exec absent", "there is no job `absent`"),
    ],
)
def test_refusals(hive, command, message):
    result = bare(hive, command.format(port=free_port()))
    assert result.status == 1
    assert message in result.stderr


def test_help(hive):
    assert "import-all-tables" in bare(hive, "help").stdout
    assert "--update-key" in bare(hive, "help export").stdout
    assert bare(hive, "import --help").stdout == bare(hive, "help import").stdout
    assert bare(hive, "version").stdout.startswith("Sqoop 1.4")


def test_hive_loads_no_driver(hive):
    loaded = hive.run("-e", "SELECT 1", env=hive.env | {"LD_DEBUG": "files"}).stderr
    assert "libduckdb" in loaded
    assert "libmariadb" not in loaded
    assert "libpq" not in loaded


def test_eval_and_lists(hive, database):
    sqoop = Sqoop(hive, database)
    sqoop("eval --query 'CREATE TABLE pot (n INT, s TEXT)'")
    result = sqoop("""eval -e "INSERT INTO pot VALUES (1, '壶'), (2, NULL)" """)
    assert "2 row(s) updated" in result.stderr
    lines = sqoop("eval -e 'SELECT * FROM pot ORDER BY n;'").lines
    cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if "|" in line]
    assert cells == [["n", "s"], ["1", "壶"], ["2", "(null)"]]
    assert "kettle" in sqoop.error("eval -e 'SELECT * FROM kettle'")
    assert sqoop("list-tables").lines == ["pot"]
    assert database.name in sqoop("list-databases").lines


def test_ways_to_log_in(hive, database):
    url, name = database.url, database.name
    hive.write("secret", f"{PASSWORD}\r\n".encode("utf-8-sig"))
    options = f"# Login\r\nlist-databases\r\n\r\n--connect\r\n'{url}'\r\n--user\\\nname\n"
    hive.write("options", options.encode("utf-16"))
    moved = shlex.join(replace(database, port=free_port()).flags)
    for command in [
        f"list-databases --connect '{url}?user={USER}&password={PASSWORD}'",
        f"--options-file options {USER} --password-file file://{hive.cwd}/secret",
        f"list-databases -Dskep.sqoop.hosts=old=x,127.0.0.1=127.0.0.1:{database.port} {moved}",
    ]:
        assert name in bare(hive, command).lines, command
    assert "skep.sqoop.hosts" in bare(hive, f"list-databases {moved}").stderr
    assert "no password was given" in bare(hive, f"--options-file options {USER}").stderr


def test_ssl_mode_overrides_the_older_options(hive, mysql):
    sqoop = Sqoop(hive, mysql, "?useSSL=false&sslMode=REQUIRED")
    result = sqoop.run("""eval -e "SHOW STATUS LIKE 'Ssl_version'" """)
    # Whether the server has TLS depends on its build.
    assert "TLSv1" in result.stdout if result.status == 0 else "TLS" in result.stderr


def test_incremental_append(hive, database):
    database.sql("""CREATE TABLE t (id BIGINT PRIMARY KEY, s TEXT);
        INSERT INTO t VALUES (9007199254740992, 'a'), (9007199254740993, 'b')""")
    sqoop = Sqoop(hive, database)
    command = "import --table t --columns s --target-dir /t --incremental append --check-column"
    result = sqoop(f"{command} id --last-value 9007199254740992")
    assert "--last-value 9007199254740993" in result.stderr
    assert "No new rows" in sqoop(f"{command} id --last-value 9007199254740993").stderr
    assert "is not a number" in sqoop.error(f"{command} id --last-value '0 OR 1=1'")
    assert "--check-column must be" in sqoop.error(f"{command} s")
    assert sqoop.lines("t") == ["b"]


def test_incremental_by_time_merges(hive, database):
    database.sql("""CREATE TABLE t (id INT PRIMARY KEY, s TEXT, at TIMESTAMP NULL);
        INSERT INTO t VALUES (1, 'a', '2020-01-01'), (2, 'b', '2020-01-01'),
          (9, 'z', '2037-01-01')""")
    sqoop = Sqoop(hive, database)
    command = """import --table t --columns id,s --target-dir /t
        --incremental lastmodified --check-column at"""
    sqoop(command)
    database.sql("""UPDATE t SET s = 'B', at = '2021-01-01' WHERE id = 2;
        UPDATE t SET s = 'unseen' WHERE id = 1; INSERT INTO t VALUES (3, 'c', '2021-06-01')""")
    command += " --last-value '2021-01-01 00:00:00'"
    assert "--merge-key" in sqoop.error(command)
    sqoop(f"{command} --merge-key id")
    assert sorted(sqoop.lines("t")) == ["1,a", "2,B", "3,c"]


@pytest.mark.parametrize("target", ["--hive-import", "--target-dir /user/hive/warehouse/many"])
def test_a_jobs_mark_moves_only_with_its_data(hive, database, target):
    add_numbered_rows(database, "many", 4)
    hive.sql(
        "CREATE TABLE many (id INT, note STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
    )
    sqoop = Sqoop(hive, database, f"?password={PASSWORD}&connectTimeout=9000")
    command = f"import --table many {target} --incremental append --check-column id --last-value 10"
    create = "job --create daily -- " + shlex.join(sqoop.words(command))
    assert "password is not saved" in bare(hive, create).stderr
    assert "already exists" in bare(hive, create).stderr
    files = [path for path in hive.state.rglob("*") if path.is_file()]
    assert not any(PASSWORD.encode() in path.read_bytes() for path in files)

    def state():
        (mark,) = [line for line in bare(hive, "job --show daily").lines if "last.value" in line]
        return mark.split(" = ")[1], *hive.sql("SELECT count(*) FROM many")

    assert "no password was given" in bare(hive, "job --exec daily").stderr
    hive.env |= {"MYSQL_PWD": PASSWORD, "PGPASSWORD": PASSWORD}
    with sqoop.cut_after(60_000) as cut:
        assert bare(hive, f"job --exec daily -- --connect {cut.database.url}").status == 1
    assert state() == ("10", "0")

    runs = [hive.start("job", "--exec", "daily", program="sqoop") for _ in range(3)]
    assert sum("Retrieved" in run.communicate()[1] for run in runs) == 1
    assert state() == ("10000", "9990")
    database.sql("INSERT INTO many VALUES (10001, 'new')")
    assert bare(hive, "job --exec daily").status == 0
    assert state() == ("10001", "9991")

    assert bare(hive, "job --list").lines == ["Available jobs:", "  daily"]
    assert bare(hive, "job --delete daily").status == 0
    assert bare(hive, "job --list").lines == ["Available jobs:"]
