"""Queries over tables that are large enough to be read in many parts, on several threads."""

import json
import random
import re
import signal
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

ROWS = 400_000
THREADS = ("--hiveconf", "skep.threads=4")


@pytest.fixture(scope="module")
def events(tmp_path_factory):
    """The folder of a 20 MB table, and its rows."""
    rng = random.Random(5)
    rows = [
        (
            i,
            f"用户{rng.randrange(3000)}",
            f"2024/{rng.randint(1, 12)}/{rng.randint(1, 28)}",
            rng.randrange(50),
        )
        for i in range(ROWS)
    ]
    folder = tmp_path_factory.mktemp("events")
    lines = (f"{i},{who},{day},{n},{json.dumps({'a': n})}{' ' * 12}\n" for i, who, day, n in rows)
    (folder / "data").write_text("".join(lines), encoding="utf-8")
    return folder, rows


@pytest.fixture
def rows(hive, events):
    folder, rows = events
    hive.sql(
        "CREATE EXTERNAL TABLE events (id INT, who STRING, day STRING, n INT, doc STRING)"
        f" ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION 'file://{folder}'"
    )
    return rows


def test_a_scan_keeps_the_order_of_the_file(hive, rows):
    expected = [str(i) for i, _, _, n in rows if n < 40]
    assert hive.sql("SELECT id FROM events WHERE n < 40", *THREADS) == expected
    copy = "CREATE TABLE copy AS SELECT * FROM events WHERE n < 40; SELECT id FROM copy"
    assert hive.sql(copy, *THREADS) == expected
    assert (
        hive.sql("SELECT id FROM events WHERE n < 40 LIMIT 300000, 3", *THREADS)
        == expected[300000:300003]
    )


def test_a_sorted_result_is_written_in_order(hive, rows):
    script = (
        "CREATE TABLE sorted AS SELECT id FROM events ORDER BY n DESC, id; SELECT * FROM sorted"
    )
    expected = sorted(rows, key=lambda row: (-row[3], row[0]))
    assert hive.sql(script, *THREADS) == [str(row[0]) for row in expected]
    deep = "SELECT id FROM events ORDER BY n DESC, id LIMIT 150000, 120000"
    assert hive.sql(deep, *THREADS) == [str(row[0]) for row in expected[150000:270000]]


def test_groups_come_sorted_and_lists_follow_a_sorted_subquery(hive, rows):
    ids = defaultdict(list)
    for i, who, _, _ in reversed(rows):
        ids[who].append(str(i))
    query = (
        "SELECT who, collect_list(id) FROM (SELECT * FROM events SORT BY id DESC) t GROUP BY who"
    )
    assert hive.sql(query, *THREADS) == [f"{who}\t[{','.join(ids[who])}]" for who in sorted(ids)]


def test_memoised_functions_of_few_and_of_many_values(hive, rows):
    few = (
        "SELECT count(*) FROM events WHERE date_format(regexp_replace(day, '/', '-'), 'MM') = '02'"
    )
    many = "SELECT sum(length(regexp_replace(id, '1+', ''))) FROM events"
    assert hive.sql(f"{few}; {many}", *THREADS) == [
        str(sum(day.startswith("2024/2/") for _, _, day, _ in rows)),
        str(sum(len(str(i).replace("1", "")) for i in range(ROWS))),
    ]


def test_threads_draw_different_random_numbers(hive, rows):
    assert hive.sql(
        "SELECT count(DISTINCT x) FROM (SELECT rand() AS x FROM events) t", *THREADS
    ) == [str(ROWS)]


RANKED = (
    "SELECT who, n, r FROM (SELECT *, {} OVER (PARTITION BY who ORDER BY {}) r"
    " FROM events) t WHERE {}"
)
REWRITTEN = {
    "keep_top_rows": [
        RANKED.format("row_number()", "day DESC, id", "r = 1"),
        RANKED.format("row_number()", "n, id", "r <= 3"),
        RANKED.format("rank()", "n DESC", "r < 3"),
        RANKED.format("dense_rank()", "n", "r = 2"),
    ],
    "share_subplans": [
        "WITH w AS (SELECT who, n, count(*) c FROM events GROUP BY who, n)"
        " SELECT a.who, a.c, b.c FROM w a JOIN w b ON a.who = b.who WHERE a.n = 1 AND b.n = 2",
        "WITH w AS (SELECT who, sum(n) s FROM events GROUP BY who ORDER BY s DESC, who)"
        " SELECT collect_list(who) FROM w WHERE s > (SELECT avg(s) FROM w)",
    ],
    "merge_aggregates": [
        "SELECT * FROM (SELECT count(*) a, max(day) b FROM events WHERE n > 5 AND id > 9) x,"
        " (SELECT count(DISTINCT who) c, avg(n * 2) d FROM events WHERE id > 9 AND n = 70) y",
        "SELECT sum(n) FROM events UNION ALL SELECT sum(m) FROM (SELECT -n m FROM"
        " events) t WHERE m < -9",
    ],
    "fold_join_conditions": [
        "SELECT count(*), count(b.id) FROM (SELECT * FROM events WHERE id < 900) a"
        " FULL JOIN (SELECT * FROM events WHERE id < 700) b ON a.who = b.who AND"
        " a.n > 9 AND b.n < 30"
    ],
    "share_json_parses": [
        "SELECT sum(get_json_object(doc, '$.a')), count(get_json_object(doc, '$.b')) FROM events"
    ],
    "compute_repeats_once": [
        "SELECT max(split(day, '/')[1]), min(concat(split(day, '/')[2], who)) FROM events"
    ],
    "push_down_filters": [
        "SELECT a.id, b.id FROM events a JOIN events b ON a.id = b.id + 1 WHERE a.n = 3 AND b.n = 4"
    ],
}


@pytest.mark.parametrize("rewrite", REWRITTEN)
def test_a_rewrite_changes_the_plan_but_not_the_answer(hive, rows, rewrite):
    off = ("--hiveconf", f"skep.rewrites.disabled={rewrite}")
    for query in REWRITTEN[rewrite]:
        assert hive.sql(f"EXPLAIN {query}") != hive.sql(f"EXPLAIN {query}", *off)
        answer = sorted(hive.sql(query, *THREADS))
        assert answer
        assert answer == sorted(hive.sql(query, *off))


def test_filters_prune_partitions_through_joins_and_a_multi_insert(hive):
    hive.sql(
        "CREATE TABLE days (n INT) PARTITIONED BY (dt STRING); CREATE TABLE a (n"
        " INT); CREATE TABLE b (n INT);"
        "INSERT INTO days PARTITION (dt) SELECT pos, date_add('2024-01-01', pos)"
        " FROM (SELECT posexplode(split(space(29), ' '))) t"
    )

    def partitions_read(statement):
        plan = hive.sql(f"EXPLAIN {statement}")
        return [int(line.split("partitions: ")[1].split(",")[0]) for line in plan if "Scan" in line]

    assert partitions_read("SELECT * FROM days WHERE dt >= date_sub('2024-01-30', 6)") == [7]
    assert partitions_read(
        "SELECT * FROM days WHERE (dt = '2024-01-02' AND n = 1) OR dt = '2024-01-09'"
    ) == [2]
    joined = "SELECT * FROM days x LEFT JOIN days y ON x.dt = y.dt WHERE x.dt < '2024-01-04'"
    assert partitions_read(joined) == [3, 3]
    both = (
        "FROM days INSERT INTO a SELECT n WHERE dt = '2024-01-02' INSERT INTO b"
        " SELECT n WHERE dt > '2024-01-28'"
    )
    assert partitions_read(both) == [3]
    assert hive.sql(f"{both}; SELECT * FROM a; SELECT * FROM b") == ["1", "28", "29"]


def test_a_large_result_streams_in_little_memory(hive, rows):
    query = "SELECT id, who, copy FROM events LATERAL VIEW explode(split(space(49), ' ')) c AS copy"
    with hive.start("-S", "-e", query, encoding=None, errors=None) as process:
        lines = 0
        # The peak that wait4 gives would include this process's own, from before the fork.
        status = Path(f"/proc/{process.pid}/status")
        while block := process.stdout.read(1 << 20):
            lines += block.count(b"\n")
            if found := re.search(r"VmHWM:\s+(\d+)", status.read_text()):
                peak_kib = int(found[1])
    assert lines == 50 * ROWS  # 400 MB
    assert peak_kib < 250_000


def test_ctrl_c_stops_a_long_query_and_leaves_the_table_as_it_was(hive, rows):
    hive.sql("CREATE TABLE result AS SELECT 7L AS n")
    endless = "SELECT count(*) FROM events a, events b WHERE hash(a.id, b.id) = 3"
    script = f"SELECT 'started'; INSERT OVERWRITE TABLE result {endless}"
    with hive.start("-S", "-e", script) as process:
        assert process.stdout.readline() == "started\n"
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.5)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) != 0
    assert hive.sql("SELECT * FROM result") == ["7"]


SPILLING = [
    "SELECT id FROM (SELECT * FROM wide ORDER BY pad, id DESC LIMIT 1999999, 1) t",
    "SELECT count(*), sum(length(b.pad)) FROM wide a JOIN wide b ON a.id = b.id"
    " WHERE a.pad = b.pad",
    "SELECT max(r), max(pad) FROM (SELECT pad, rank() OVER (PARTITION BY id %"
    " 997 ORDER BY pad) r FROM wide) t",
    "SELECT count(*), max(pad) FROM (SELECT pad, row_number() OVER (PARTITION"
    " BY id ORDER BY pad) r FROM wide) t WHERE r = 1",
    "SELECT count(*), max(n) FROM (SELECT pad, count(*) n FROM wide GROUP BY pad) t",
]


@pytest.mark.slow
def test_work_several_times_larger_than_the_memory_limit_spills(hive, rows):
    hive.sql(
        "CREATE TABLE wide AS SELECT id * 20 + pos AS id, repeat(md5(concat(id,"
        " ':', pos)), 4) AS pad"
        " FROM events LATERAL VIEW posexplode(split(space(19), ' ')) c AS pos, x"
    )  # 1.1 GB
    for query in SPILLING:
        assert hive.sql(query, "--hiveconf", "skep.memory.limit=256MB") == hive.sql(query), query


@pytest.mark.parametrize("stored_as", ["TEXTFILE", "ORC", "PARQUET"])
def test_a_sample_takes_about_its_share_in_any_format(hive, rows, stored_as):
    count, last = hive.sql(
        f"CREATE TABLE whole STORED AS {stored_as} AS SELECT id + 100000 AS id FROM"
        " events LIMIT 5000;"
        "CREATE TABLE part AS SELECT * FROM whole TABLESAMPLE (20 PERCENT);"
        "SELECT count(*), max(id) FROM part"
    )[0].split("\t")
    assert int(count) == pytest.approx(1000, abs=1)
    assert int(last) == 100000 + int(count) - 1


def test_exists_reads_only_the_columns_of_its_condition(hive):
    hive.sql("CREATE TABLE a (id INT); CREATE TABLE b (owner INT, bulky STRING)")
    query = "SELECT id FROM a WHERE EXISTS (SELECT * FROM b WHERE owner = id)"
    plan = "\n".join(hive.sql(f"EXPLAIN {query}"))
    assert "owner" in plan
    assert "bulky" not in plan
