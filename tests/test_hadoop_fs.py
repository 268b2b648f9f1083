"""`hadoop fs` and `hdfs dfs`."""

import gzip
import os
import re

import pytest


@pytest.fixture
def fs(hive):
    """Runs a command that must end with the given status, and gives its result."""

    def run(command, status=0, **options):
        result = hive.run("fs", *command.split(), program="hadoop", **options)
        assert result.status == status, result.stderr
        return result

    hive.write("a.txt", "one\n")
    hive.write("more/b.txt", "two\n")
    hive.write("more/deep/c.log", "three\n")
    run("-mkdir -p /data")
    run("-put a.txt more /data")
    return run


def test_ls(hive, fs):
    found, file, folder = fs("-ls /data").lines
    assert found == "Found 2 items"
    assert re.fullmatch(r"-[rwx-]{9}   1 \S+ \S+ {10}4 [\d-]{10} \d\d:\d\d /data/a.txt", file)
    assert re.fullmatch(r"d[rwx-]{9}   - \S+ \S+ {10}0 .* /data/more", folder)
    assert fs("-ls -C -R /data/more").lines == [
        "/data/more/b.txt",
        "/data/more/deep",
        "/data/more/deep/c.log",
    ]
    assert fs("-ls -C hdfs://name-node:8020/d?ta/*.{txt,csv}").lines == [
        "hdfs://name-node:8020/data/a.txt"
    ]
    assert hive.run("dfs", "-ls", "-C", "/../..", program="hdfs").lines == ["/data"]


def test_a_missing_path_does_not_stop_the_others(fs):
    result = fs("-cat /absent /data/a.txt /data/more/*.txt", status=1)
    assert (result.stdout, result.stderr) == (
        "one\ntwo\n",
        "cat: `/absent': No such file or directory\n",
    )


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("-put a.txt /data", 1, "put: `/data/a.txt': File exists"),
        ("-put a.txt /absent/", 1, "put: `/absent/': No such file or directory"),
        ("-put a.txt more /data/a.txt", 1, "Is not a directory"),
        ("-mkdir /data", 1, "mkdir: `/data': File exists"),
        ("-mkdir /x/y", 1, "No such file or directory"),
        ("-rm /data/more", 1, "rm: `/data/more': Is a directory"),
        ("-rm -r /", 1, "The root cannot be removed"),
        ("-rmdir /data", 1, "rmdir: `/data': Directory is not empty"),
        ("-touchz /data/a.txt", 1, "Not a zero-length file"),
        ("-mv /data /data/more", 1, "is a subdirectory of itself"),
        ("-cp -f /data/a.txt /data", 1, "are identical"),
        ("-chmod 9 /data", 1, "is not a mode"),
        ("-ls s3a://bucket/x", 1, "`s3a` is not supported"),
        ("-ls -z", 255, "-ls: Illegal option -z"),
        ("-cp /data", 255, "Not enough arguments: expected 2 but got 1"),
        ("-frobnicate", 255, "-frobnicate: Unknown command"),
    ],
)
def test_failures(fs, command, status, message):
    assert message in fs(command, status).stderr
    assert fs("-cat /data/a.txt").stdout == "one\n"


def test_test(fs):
    for passing in ("-e /data", "-d /data", "-f /data/a.txt", "-s /data/*.txt"):
        assert fs(f"-test {passing}").stderr == ""
    for failing in ("-e /absent", "-f /data", "-z /data/a.txt"):
        assert fs(f"-test {failing}", status=1).stderr == ""


def test_copy_move_and_get(hive, fs):
    fs("-cp /data/more /copy")
    fs("-mv /copy/b.txt /copy/deep")
    fs("-get /copy/deep out")
    assert {path.name: path.read_text() for path in (hive.cwd / "out").iterdir()} == {
        "b.txt": "two\n",
        "c.log": "three\n",
    }
    fs("-getmerge -nl /copy/deep merged")
    assert (hive.cwd / "merged").read_text() == "two\n\nthree\n\n"
    fs("-moveFromLocal merged /copy")
    assert not (hive.cwd / "merged").exists()
    assert fs("-find /copy -name m*").lines == ["/copy/merged"]


def test_put_and_append_from_standard_input(fs):
    fs("-put -f - /data/a.txt", stdin="uno\n")
    fs("-appendToFile more/b.txt - /data/a.txt", stdin="tres\n")
    assert fs("-cat /data/a.txt").lines == ["uno", "two", "tres"]


def test_what_rm_removes_can_be_restored(hive, fs):
    assert fs("-rm -r -f /data/more /absent").lines == ["Deleted /data/more"]
    assert not (hive.fs / "data/more").exists()
    entry = next(line for line in hive.run("trash", "list", program="skep").lines if "-rm" in line)
    assert hive.run("trash", "restore", entry.split()[0], program="skep").status == 0
    assert fs("-cat /data/more/deep/c.log").stdout == "three\n"


def test_sizes(hive, fs):
    assert fs("-du /data").lines == ["4   4   /data/a.txt", "10  10  /data/more"]
    assert fs("-count /data").stdout.split() == ["3", "3", "14", "/data"]
    (hive.fs / "data/big").write_text("x" * 1536 + "end")
    assert fs("-du -s -h /data/big").lines == ["1.5 K  1.5 K  /data/big"]
    assert fs("-tail /data/big").stdout == "x" * 1021 + "end"
    assert fs("-head /data/big").stdout == "x" * 1024


def test_chmod_and_stat(fs):
    fs("-chmod -R 750 /data")
    fs("-chmod g+w,u-x /data/a.txt")
    assert fs("-stat %n:%b:%a:%F /data/*").lines == [
        "a.txt:4:670:regular file",
        "more:0:750:directory",
    ]
    assert "keeps its owner" in fs("-chown hive:hadoop /data").stderr


def test_text_decompresses(hive, fs):
    (hive.fs / "data/z.gz").write_bytes(gzip.compress("压缩\n".encode()))
    assert fs("-text /data/z.gz /data/a.txt").lines == ["压缩", "one"]


def test_tables_read_what_is_put(hive, fs):
    assert hive.sql(
        "CREATE EXTERNAL TABLE t (s STRING) LOCATION '/data/more/deep'; SELECT * FROM t"
    ) == ["three"]
    assert fs(f"-cat file://{hive.cwd}/a.txt").stdout == "one\n"
    assert fs("-D fs.defaultFS=file:/// -ls -C more").lines == ["more/b.txt", "more/deep"]


def test_a_copy_follows_links_to_folders(hive, fs):
    (hive.cwd / "batch").mkdir()
    (hive.cwd / "batch/linked").symlink_to("../more")
    fs("-put batch /batch")
    assert fs("-cat /batch/linked/deep/c.log").stdout == "three\n"
    (hive.cwd / "batch/loop").symlink_to(".")
    assert "a folder that holds it" in fs("-put batch /again", status=1).stderr
    fs("-test -e /again", status=1)


def test_a_pipe_is_not_replaced_by_a_file(hive, fs):
    os.mkfifo(hive.cwd / "pipe")
    assert "a device or a pipe" in fs("-getmerge /data pipe", status=1).stderr
    assert (hive.cwd / "pipe").is_fifo()


def test_a_home_folder_and_skeps_state_are_not_moved(hive, fs):
    for path in (hive.home, hive.state / "metastore.db"):
        assert "cannot be moved" in fs(f"-mv file:{path} file:{hive.cwd}/away", status=1).stderr
        assert path.exists()
