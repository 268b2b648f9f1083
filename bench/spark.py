"""TPC-DS through skep on Spark, against the original queries sent straight to the same server.

Both sides read the same Parquet or ORC files, as whole processes that each open a session.
The rows that skep prints are checked against those of its embedded engine.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

DATABASE = "skep_bench"


class Sides:
    def __init__(self, programs: Path, url: str, folder: Path, stored: str) -> None:
        self.folder = folder / stored
        self.stored = stored
        self.hive = [str(programs / "hive"), "-S"]
        self.beeline = [str(programs / "beeline"), "--silent=true", "--outputformat=tsv2", "-u"]
        self.url = url

    def run(self, *command: str) -> tuple[float, str]:
        env = os.environ | {"SKEP_HOME": str(self.folder / "state")}
        start = time.perf_counter()
        done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"{command[0]} failed on:\n{command[-1][:2000]}\n{done.stderr}")
        return time.perf_counter() - start, done.stdout

    def embedded(self, sql: str) -> tuple[float, str]:
        return self.run(*self.hive, f"--database=tpcds_{self.stored}", "-e", sql)

    def through_skep(self, sql: str) -> tuple[float, str]:
        return self.embedded(
            f"SET hive.execution.engine=spark; SET skep.spark.url={self.url}; {sql}"
        )

    def straight(self, sql: str, database: str = DATABASE) -> tuple[float, str]:
        sql = re.sub(r"\b\d+ days(?=\))", r"INTERVAL \g<0>", sql)  # Spark lacks the short form.
        return self.run(*self.beeline, f"{self.url}/{database}", "-e", sql)

    def prepare(self, kit: Path, data: Path) -> None:
        tables = self.folder / "tables"
        if not tables.exists():
            variables = [f"--hivevar=data={data}", f"--hivevar=format={self.stored}"]
            for script in ("schema.hql", "convert.hql"):
                self.run(
                    *self.hive, *variables, f"--hivevar=target={tables}", "-f", str(kit / script)
                )
        declarations = "".join(
            f"CREATE TABLE {DATABASE}.{name} ({columns}) USING {self.stored}"
            f" LOCATION 'file:{tables / name}';"
            for name, columns in re.findall(
                r"TABLE (\w+) \((.*?)\)\nROW", (kit / "schema.hql").read_text(), re.DOTALL
            )
        )
        fresh = f"DROP DATABASE IF EXISTS {DATABASE} CASCADE; CREATE DATABASE {DATABASE};"
        self.straight(fresh + declarations, "default")


def rounded(output: str) -> list[str]:
    """In any order, with nine digits, since sums of doubles depend on their order."""
    return sorted(re.sub(r"\d+\.\d+(E-?\d+)?", lambda n: f"{float(n[0]):.9g}", output).splitlines())


class Times(NamedTuple):
    through_skep: float
    original: float
    embedded: float

    def print(self, name: str) -> None:
        cells = [*self, self.through_skep / self.original, self.original / self.embedded]
        print(f"| {name} | {' | '.join(f'{cell:.2f}' for cell in cells)} |", flush=True)


def compare(sides: Sides, name: str, sql: str, runs: int) -> Times:
    """The best of each side. They take turns at going first, as Spark keeps warming up."""
    ways: list[Callable[[str], tuple[float, str]]] = [
        sides.through_skep,
        sides.straight,
        sides.embedded,
    ]
    results: dict[object, list[tuple[float, str]]] = {way: [] for way in ways}
    for run in range(runs):
        for way in ways if run % 2 else reversed(ways):
            results[way].append(way(sql))
    if rounded(results[sides.through_skep][0][1]) != rounded(results[sides.embedded][0][1]):
        sys.exit(f"{name} gives other rows on Spark")
    times = Times(*(min(results[way])[0] for way in ways))
    times.print(name)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", required=True, help="jdbc:hive2://HOST:PORT")
    parser.add_argument("--kit", type=Path, required=True, help="the TPC-DS queries and schema")
    parser.add_argument("--data", type=Path, required=True, help="what the kit's `generate` wrote")
    parser.add_argument("--format", choices=["parquet", "orc"], default="parquet")
    parser.add_argument("--bin", type=Path, default=Path("build/bin"))
    parser.add_argument("--folder", type=Path, help="keep the converted tables here, for reuse")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only every Nth query")
    parser.add_argument("--runs", type=int, default=2)
    args = parser.parse_args()
    queries = [*map(json.loads, (args.kit / "queries.jsonl").read_bytes().splitlines())]

    with tempfile.TemporaryDirectory() as temporary:
        sides = Sides(
            args.bin.resolve(), args.url, (args.folder or Path(temporary)).resolve(), args.format
        )
        sides.prepare(args.kit, args.data.resolve())
        print("| Query | skep on Spark (s) | original (s) | embedded (s) ", end="")
        print(f"| on Spark / original | original / embedded |\n|---{'|--:' * 5}|")
        try:
            times = [
                compare(sides, q["name"], q["hive"], args.runs) for q in queries[:: args.every]
            ]
        finally:
            sides.straight(f"DROP DATABASE {DATABASE} CASCADE", "default")
    Times(*map(sum, zip(*times, strict=True))).print("sum")
    Times(*map(statistics.geometric_mean, zip(*times, strict=True))).print("geometric mean")


if __name__ == "__main__":
    main()
