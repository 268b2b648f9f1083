"""An installed skep, on a machine that seems to have nothing else of skep's.

$SKEP_INSTALLED names installed folders, separated by colons. Without it this build is installed.
"""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import BIN, ROOT

pytestmark = pytest.mark.slow

TOOLCHAIN = Path(os.environ.get("SKEP_ENV", ROOT / ".env"))
HIDDEN = [TOOLCHAIN, BIN.parent, ROOT / "src", "/usr/share/zoneinfo", "/usr/share/terminfo"]
HIDDEN += ["/lib/terminfo"]
SYSTEM_PATH = "/usr/bin:/bin"

EVERYTHING = """
    CREATE TABLE t (name STRING, at TIMESTAMP); LOAD DATA LOCAL INPATH 'rows.txt' INTO TABLE t;
    CREATE TABLE o STORED AS ORC AS SELECT * FROM t;
    CREATE TABLE p STORED AS PARQUET AS SELECT * FROM o;
    SELECT t.name, count(*), md5(t.name), hex(encode(t.name, 'GBK')),
           get_json_object('[5]', '$[0]'), to_utc_timestamp(max(p.at), 'Europe/Paris'),
           from_unixtime(0)
    FROM p JOIN t ON p.name = t.name WHERE t.name RLIKE '^.$' GROUP BY t.name"""


@pytest.fixture(scope="module", params=os.environ.get("SKEP_INSTALLED", "").split(":"))
def prefix(request, tmp_path_factory):
    if request.param:
        return Path(request.param)
    folder = tmp_path_factory.mktemp("install")
    install = [sys.executable, ROOT / "scripts/install.py", BIN.parent, TOOLCHAIN]
    for _ in ("fresh", "over the first"):
        subprocess.run([*install, "--prefix", folder / "first"], check=True)
    return (folder / "first").rename(folder / "moved")


def alone(*command):
    """The words that run a command with the hidden folders empty, in a mount namespace."""
    mounts = [f"mount -t tmpfs none {shlex.quote(str(f))}" for f in HIDDEN if Path(f).is_dir()]
    script = " && ".join([*mounts, 'exec "$@"'])
    return [
        "env",
        f"PATH={SYSTEM_PATH}",
        "unshare",
        "-rm",
        "sh",
        "-c",
        script,
        "sh",
        *map(str, command),
    ]


def run(hive, *command):
    return subprocess.run(
        alone(*command), cwd=hive.cwd, env=hive.env, capture_output=True, text=True, input=""
    )


def output(hive, *command):
    result = run(hive, *command)
    assert result.returncode == 0, result.stderr
    return result.stdout


def check_everything(hive, *skep):
    hive.write("rows.txt", "茶\x012024-07-01 12:00:00\n" * 100)
    assert output(hive, *skep, "-e", EVERYTHING).split("\t") == [
        "茶",
        "10000",
        "a001ed1cf190f9795d4d3fa6700bfd2b",
        "B2E8",
        "5",
        "2024-07-01 10:00:00",
        "1970-01-01 08:00:00\n",
    ]
    assert (
        output(
            hive,
            *skep,
            "beeline",
            "-u",
            "jdbc:hive2://",
            "--outputformat=csv2",
            "-e",
            "SELECT count(*) n FROM o",
        )
        == "n\n100\n"
    )


def test_it_runs_without_the_checkout_or_the_toolchain(hive, prefix):
    assert output(hive, "ls", TOOLCHAIN) == ""
    check_everything(hive, prefix / "bin/skep")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="AVX2 is x86's")
def test_it_runs_without_avx2(hive, prefix):
    qemu = shutil.which("qemu-x86_64")
    assert qemu, "this needs Debian's qemu-user"
    check_everything(hive, qemu, "-cpu", "Nehalem", prefix / "bin/skep")


def test_every_module_is_there_and_takes_only_libc_from_the_machine(hive, prefix):
    home = (prefix / "lib/skep").resolve()
    modules = sorted(home.glob("lib/skep_*.so"))
    assert [m.name for m in modules] == sorted(m.name for m in BIN.parent.glob("lib/skep_*.so"))
    plugins = list(home.glob("lib/mariadb/plugin/*.so"))
    assert plugins
    for line in output(hive, "ldd", home / "bin/skep", *modules, *plugins).splitlines():
        name, _, path = line.strip().partition(" => ")
        if path and not path.startswith(str(home)):
            assert name.split(".")[0] in (
                "libc",
                "libdl",
                "libm",
                "libpthread",
                "libresolv",
                "librt",
            )
    for file in home.rglob("*"):
        assert not file.is_symlink()
        assert file.is_dir() or bytes(TOOLCHAIN) not in file.read_bytes(), file


def test_the_prompt_edits(prefix, terminal):
    screen = terminal(shlex.join(alone(prefix / "bin/skep", "-S")))
    assert screen.wait_for("hive (default)>") == ["hive (default)>"]
    screen.press("sel", "Tab")
    screen.wait_for("select")
    screen.type("'茶' || 7;\n")
    screen.wait_for("| 茶7 |")


def test_sqoop_logs_in(hive, prefix, database):
    assert "42" in output(
        hive, prefix / "bin/skep", "sqoop", "eval", *database.flags, "-e", "SELECT 6 * 7"
    )


def test_lzo_uses_the_program_on_path(hive, prefix):
    hive.write("rows.lzo", subprocess.check_output([TOOLCHAIN / "bin/lzop"], input=b"row\n"))
    text = [prefix / "bin/skep", "hadoop", "fs", "-text", f"file://{hive.cwd}/rows.lzo"]
    assert "lzop" in run(hive, "env", "PATH=/nowhere", *text).stderr
    lzop = hive.write("tools/lzop", "#!/bin/sh\n/bin/cat >/dev/null; echo unpacked\n")
    lzop.chmod(0o755)
    assert output(hive, "env", f"PATH={lzop.parent}", *text) == "unpacked\n"


def test_it_shadows_nothing_until_it_is_linked(hive, prefix):
    assert [file.name for file in (prefix / "bin").iterdir()] == ["skep"]
    assert [file.name for file in (prefix / "lib").iterdir()] == ["skep"]
    output(hive, prefix / "bin/skep", "link", "linked")
    assert output(hive, "linked/bin/hive", "-e", "SELECT 1") == "1\n"


def test_licences_and_completions_come_with_it(prefix):
    licences = prefix / "lib/skep/licenses"
    for name in ("libduckdb", "libedit", "openssl", "mariadb-connector-c", "cli11"):
        assert any((licences / name).iterdir())
    assert "readline" not in (licences / "README").read_text()
    assert len([file for file in (prefix / "share").rglob("*skep*") if file.stat().st_size]) == 3
