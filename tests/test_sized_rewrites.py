"""The rewrites that apply only to large tables, against the same queries with them turned off."""

import random

import pytest
from conftest import Hive

SALES = 250_000
ROLLUP = "group_before_rollup"
NUMBERING = "number_joined_keys"
# What each adds to a plan.
SIGNS = {ROLLUP: "Aggregate", NUMBERING: "numbering("}

JOINED = "sales s JOIN shops h ON s.shop = h.id"
QUERIES = [
    (NUMBERING, f"SELECT name, town, count(*), sum(price) FROM {JOINED} GROUP BY name, town"),
    (NUMBERING, f"SELECT DISTINCT town, day, rating, opened FROM {JOINED}"),
    (NUMBERING, f"SELECT upper(name), max(town) FROM {JOINED} WHERE day > id GROUP BY upper(name)"),
    (
        NUMBERING,
        "SELECT name, town, nvl(town, '无'), count(*) FROM sales s LEFT JOIN shops h"
        " ON s.shop = h.id GROUP BY name, town, nvl(town, '无')",
    ),
    (
        NUMBERING,
        "SELECT a.town, b.name, count(*) FROM shops a FULL JOIN sales s ON s.shop = a.id"
        " LEFT JOIN shops b ON s.day = b.id GROUP BY a.town, b.name",
    ),
    (
        NUMBERING,
        "SELECT place, label, sum(price) FROM (SELECT concat(town, '!') AS place, name AS label,"
        " price FROM shops h RIGHT JOIN sales s ON s.shop = h.id) t GROUP BY place, label",
    ),
    (NUMBERING, f"SELECT town, name, avg(price) FROM {JOINED} GROUP BY CUBE (town, name)"),
    (
        ROLLUP,
        "SELECT shop, day, grouping__id, count(*), count(price), sum(price), avg(price), avg(day),"
        " min(note), max(price) FROM sales GROUP BY shop, day WITH ROLLUP",
    ),
    (
        ROLLUP,
        "SELECT day % 2, shop, sum(shop * 200000000000000000) FROM sales GROUP BY day % 2, shop"
        " GROUPING SETS ((day % 2, shop), shop, shop, ())",
    ),
    (
        ROLLUP,
        "SELECT town, day, count(*), sum(price) FROM sales s JOIN shops h ON s.shop = h.id + 1000"
        " GROUP BY ROLLUP (town, day)",
    ),
]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    hive = Hive(tmp_path_factory.mktemp("sized"))
    draw = random.Random(7)

    def lines(rows):
        return "".join(",".join(map(str, row)) + "\n" for row in rows)

    def sale():
        price = draw.choice(["\\N", draw.randrange(-999, 99999) / 100])
        return draw.choice(["\\N", *range(45)]), draw.randrange(9), price, draw.randrange(10**9)

    names = ["\\N", "", "a", "A", "a\x01", "a\x00b", "一家名字很长很长的小店"]
    shops = [
        (
            n % 38 + 10,
            draw.choice(names),
            draw.choice(["\\N", "北京", "上海"]),
            rating,
            "2020-02-29",
        )
        for n, rating in enumerate([0.0, -0.0, "NaN", 1.5] * 12)
    ]
    hive.write("sales.csv", lines(sale() for _ in range(SALES)))
    hive.write("shops.csv", lines([*shops, (3, *["\\N"] * 4)]))
    layout = "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
    hive.sql(f"""
        CREATE TABLE sales (shop INT, day INT, price DECIMAL(7,2), note STRING) {layout};
        CREATE TABLE shops (id INT, name STRING, town VARCHAR(9), rating DOUBLE, opened DATE)
            {layout};
        SET skep.text.checks=false;
        LOAD DATA LOCAL INPATH 'sales.csv' INTO TABLE sales;
        LOAD DATA LOCAL INPATH 'shops.csv' INTO TABLE shops;""")
    return hive


@pytest.mark.parametrize(("rewrite", "query"), QUERIES)
def test_rewrite_applies_and_changes_no_answer(shop, rewrite, query):
    off = ("--hiveconf", f"skep.rewrites.disabled={rewrite}")

    def signs(*options):
        return "\n".join(shop.sql(f"EXPLAIN {query}", *options)).count(SIGNS[rewrite])

    def rows(*options):
        # A group of 0.0 and -0.0 shows whichever came first.
        return [line.replace("-0.0\t", "0.0\t") for line in shop.sql(query, *options)]

    assert signs() > signs(*off)
    assert rows() == rows(*off) != []


def test_nearly_unique_keys_are_all_counted(hive):
    numbers = "(SELECT posexplode(split(space(1099), ' ')) AS (n, blank))"
    hive.sql(
        f"CREATE TABLE t AS SELECT (a.n * 1100 + b.n) % 900000 AS k FROM {numbers} a, {numbers} b"
    )
    query = "SELECT n, count(*) FROM (SELECT count(*) AS n FROM t GROUP BY k) g GROUP BY n"
    for threads in [1, 2]:
        rows = hive.sql(query, "--hiveconf", f"skep.threads={threads}")
        assert rows == ["1\t590000", "2\t310000"]
