"""hiveserver2: its clients, its limits, and what it keeps from them."""

import re
import socket
import struct
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest
from database_servers import TOOLS

CLIENTS = Path(__file__).parent / "clients/test_python_clients.py"
NUMBERS = "(SELECT posexplode(split(space(20000), ' ')))"
ENDLESS = f"SELECT sum(hash(a.pos, b.pos, c.pos)) FROM {NUMBERS} a, {NUMBERS} b, {NUMBERS} c"
BARE = ["--silent=true", "--outputformat=tsv2", "--showHeader=false"]


def ask(hive, url, script, *flags):
    return hive.run("-u", url, *BARE, *flags, program="beeline", stdin=script)


def hold_session(hive, server, script):
    """A client that has opened its session, and goes on with the script."""
    client = hive.start("-u", server.url, *BARE, program="beeline", stdin=subprocess.PIPE)
    client.stdin.write(f"SELECT 'here';\n{script}\n")
    client.stdin.flush()
    assert client.stdout.readline() == "here\n"
    return client


@pytest.mark.parametrize("check", re.findall(r"^def check_(\w+)", CLIENTS.read_text(), re.M))
def test_python_clients(serve, check):
    subprocess.run([TOOLS / "python", CLIENTS, str(serve().port), check], check=True, timeout=300)


def test_shares_tables_with_the_command_line(hive, serve):
    url = serve().url
    hive.sql("CREATE TABLE t AS SELECT 1 a")
    assert ask(hive, url, "INSERT INTO t VALUES (2); SELECT sum(a) FROM t").lines == ["3"]
    assert hive.sql("SELECT sum(a) FROM t") == ["3"]


def test_hive_loads_neither_thrift_nor_openssl(hive):
    loaded = hive.run("-e", "SELECT 1", env=hive.env | {"LD_DEBUG": "files"}).stderr
    assert "libc.so" in loaded
    assert not re.search("libthrift|libssl|libcrypto", loaded)


def test_a_remote_session_cannot_reach_the_machine(hive, serve):
    secret = hive.write("private/secret.txt", "honeycomb\n")
    folder = secret.parent
    hive.sql(
        f"CREATE TABLE t (a STRING); CREATE EXTERNAL TABLE e (a STRING) LOCATION 'file:{folder}'"
    )
    hive.sql("CREATE TABLE p (a STRING) PARTITIONED BY (d INT)")
    hive.sql("CREATE VIEW v AS SELECT TRANSFORM ('x') USING 'cat' AS a")
    doors = [
        "SELECT TRANSFORM ('x') USING 'cat' AS a",
        "SELECT * FROM v",
        "SELECT * FROM e",
        "INSERT INTO e VALUES ('x')",
        f"SELECT in_file('honeycomb', '{secret}')",
        f"LOAD DATA LOCAL INPATH '{secret}' INTO TABLE t",
        f"LOAD DATA INPATH 'file://{secret}' INTO TABLE t",
        f"INSERT OVERWRITE LOCAL DIRECTORY '{folder}' SELECT 1",
        f"INSERT OVERWRITE DIRECTORY 'FILE:{folder}' SELECT 1",
        f"CREATE EXTERNAL TABLE x (a STRING) LOCATION 'file:{folder}'",
        f"CREATE TEMPORARY TABLE x (a STRING) LOCATION 'file:{folder}'",
        f"CREATE DATABASE x LOCATION 'file:{folder}'",
        f"ALTER TABLE t SET LOCATION 'file:{folder}'",
        f"ALTER TABLE p ADD PARTITION (d=1) LOCATION 'file:{folder}'",
        f"ADD FILE {secret}",
        f"dfs -cat file://{secret}",
        f"dfs -put {secret} /copy",
        "dfs -put - /copy",
        "dfs -expunge -immediate",
        f"dfs -get /user {folder}",
        f"dfs -D fs.defaultFS=file:/// -cat {secret}",
        "SELECT '${env:HOME}'",
        "SELECT '${system:user.home}'",
        "SET env:HOME",
        "SET skep.server.confined=false",
        "RESET -d skep.server.confined",
        "SET skep.trash.days=0",
        f"RESET; SET hive.metastore.warehouse.dir=file:{folder}; CREATE TABLE x (a INT)",
        f"RESET; SET fs.defaultFS=file:///; dfs -cat {secret}",
    ]
    script = "".join(f"{door};\n" for door in doors) + "SET;\n"
    result = ask(hive, serve().url, script, "--force=true")
    errors = result.stderr.split("Error: Error while")[1:]
    assert [error for error in errors if "a remote session may not" not in error] == []
    assert len(errors) == len(doors), result.stderr
    assert "honeycomb" not in result.stdout and "env:" not in result.stdout
    assert list(folder.iterdir()) == [secret] and secret.read_text() == "honeycomb\n"


def test_a_remote_session_is_not_shown_the_operators_secrets(hive, serve):
    url = "javax.jdo.option.ConnectionURL=jdbc:mysql://db/hive?password=honeycomb"
    server = serve("fs.s3a.secret.key=honeycomb", url, "team=bees")
    result = ask(hive, server.url, "SET; SELECT '${hiveconf:fs.s3a.secret.key}'")
    assert "team=bees" in result.lines
    assert "honeycomb" not in result.stdout


def test_a_remote_session_can_use_skeps_own_files(hive, serve):
    hive.sql(f"CREATE EXTERNAL TABLE e (a STRING) LOCATION 'file:{hive.cwd}'")
    script = """INSERT OVERWRITE DIRECTORY '/out' SELECT 'bee'; dfs -cat /out/*;
        CREATE DATABASE d; CREATE TABLE d.t (a STRING); LOAD DATA INPATH '/out' INTO TABLE d.t;
        SELECT * FROM d.t; DROP DATABASE d CASCADE"""
    result = ask(hive, serve().url, script)
    assert (result.status, result.lines) == (0, ["bee", "bee"]), result.stderr


def test_the_operator_can_open_the_machine(hive, serve):
    hive.write("a.txt", "bee\n")
    script = """CREATE TABLE t (a STRING); LOAD DATA LOCAL INPATH 'a.txt' INTO TABLE t;
        SELECT TRANSFORM (a, '${env:TZ}') USING 'tr b B' AS a, b FROM t"""
    assert ask(hive, serve("skep.server.machine.access=true").url, script).lines == [
        "Bee\tAsia/Shanghai"
    ]


@pytest.fixture
def passwords(hive):
    line = hive.run("--hash-password", "ann", program="hiveserver2", stdin="clover\n").stdout
    assert line.startswith("ann:scrypt:") and "clover" not in line
    return f"skep.server.password.file={hive.write('passwords', line.encode('utf-8-sig'))}"


@pytest.fixture
def tls(hive):
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=skep "
    request += "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
    subprocess.run(
        [TOOLS / "openssl", *request.split()], cwd=hive.cwd, check=True, capture_output=True
    )
    return ["skep.server.tls.certificate=certificate.pem", "skep.server.tls.key=key.pem"]


def test_will_not_start_unprotected(hive, passwords, tls):
    def refusal(*settings):
        flags = [f"--hiveconf={setting}" for setting in ("hive.server2.thrift.port=0", *settings)]
        result = hive.run(*flags, program="hiveserver2")
        assert result.status != 0 and result.stdout == ""
        return result.stderr

    everywhere = "hive.server2.thrift.bind.host=0.0.0.0"
    for protection in ([], [passwords], tls):
        assert "without both passwords and TLS" in refusal(everywhere, *protection)
    assert "KERBEROS" in refusal("hive.server2.authentication=KERBEROS")
    plain = hive.write("plain", "ann:clover\n")
    assert "plain:1 is not a hashed password" in refusal(f"skep.server.password.file={plain}")


def test_passwords_and_tls(hive, serve, passwords, tls):
    bare_url = serve(passwords, *tls).url
    url = f"{bare_url}/;ssl=true;sslTrustStore=certificate.pem"
    right = ["-n", "ann", "-w", str(hive.write("secret", "\ufeffclover\r\n"))]
    assert ask(hive, url, "SELECT current_user()", *right).lines == ["ann"]
    for wrong in (["-n", "ann", "-p", "thistle"], ["-n", "bo", "-p", "clover"]):
        assert "Error validating the login" in ask(hive, url, "SELECT 1", *wrong).stderr
    for weaker in (f"{url};auth=noSasl", f"{bare_url}/;ssl=true", bare_url):
        result = ask(hive, weaker, "SELECT 1", *right)
        assert (result.status, result.stdout) == (2, "")


def test_a_malformed_message_costs_only_its_connection(hive, serve):
    server = serve("hive.server2.thrift.max.message.size=65536")
    login = b"\x01\0\0\0\x05PLAIN" + b"\x02\0\0\0\x04\0a\0b"
    call = b"\x80\x01\0\x01\0\0\0\x0bOpenSession\0\0\0\0"
    huge = struct.pack(">i", 2**31 - 1)
    with hold_session(hive, server, "") as bystander:
        for message in (
            b"GET / HTTP/1.1\r\n\r\n",
            b"\x01" + huge,
            b"\x01\0\0\0\x06GSSAPI",
            login + huge,
            login + b"\xff\xff\xff\xff",
            b"\x80\x01\0\x01" + huge,
            call + b"\x0c\0\x01\x0d\0\x04\x0b\x0b" + huge,
            call + b"\x0c\0\x09" * 5000,
            call + b"\x02\0\x09\x01" * 20000,
        ):
            with (
                socket.create_connection(("127.0.0.1", server.port), timeout=60) as raw,
                suppress(ConnectionError),
            ):
                raw.sendall(message)
                while raw.recv(4096):
                    pass
        assert ask(hive, server.url, f"SELECT '{'x' * 70000}'").status == 2
        assert bystander.communicate("SELECT 2;\n")[0] == "2\n"


def test_limits_of_sessions_and_results(hive, serve):
    server = serve("skep.server.max.sessions=1", "skep.server.result.megabytes=1")
    with hold_session(hive, server, "") as first:
        assert "limit of 1 sessions" in ask(hive, server.url, "SELECT 1").stderr
        assert (
            "the result is over 1 MB" in first.communicate(f"SELECT space(99) FROM {NUMBERS} t;")[1]
        )
    assert ask(hive, server.url, "SELECT 1").lines == ["1"]


def test_an_idle_connection_is_closed(serve):
    port = serve("hive.server2.idle.session.timeout=100ms").port
    with socket.create_connection(("127.0.0.1", port), timeout=60) as silent:
        assert silent.recv(1) == b""


def test_sigterm_undoes_a_running_write(hive, serve):
    hive.sql("CREATE TABLE t AS SELECT 1L a")
    server = serve()
    with hold_session(hive, server, f"INSERT OVERWRITE TABLE t {ENDLESS};") as client:
        time.sleep(0.3)
        assert server.stop() == 0
        assert "lost the connection" in client.communicate()[1]
    assert list((hive.state / "scratch").iterdir()) == []
    assert hive.sql("SELECT * FROM t") == ["1"]
