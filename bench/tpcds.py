"""TPC-DS at scale 1 in each format, through the kit's own runner, which checks every answer."""

import os
import re
import statistics
import subprocess
import sys
from pathlib import Path

from harness import heading, row

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
DATA = Path(os.environ.get("SKEP_TPCDS", CACHE / "skep-tpcds"))


def seconds_by_query(kit: Path, *options: str | Path) -> dict[str, list[float]]:
    """skep's, and then DuckDB's if it was run."""
    command = [sys.executable, kit / "run", "--data", DATA, *options]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stdout + done.stderr)
    lines = re.findall(r"^(q\d+) +ok(.*)", done.stdout, re.MULTILINE)
    return {name: [*map(float, re.findall(r"([\d.]+) s", rest))] for name, rest in lines}


def summarise(title: str, times: dict[str, list[float]]) -> None:
    ratios = {name: theirs / ours for name, (ours, theirs) in times.items()}
    worst = sorted(ratios, key=ratios.__getitem__)[:3]
    row(
        title,
        f"{sum(ours for ours, _ in times.values()):.1f}",
        f"{statistics.geometric_mean(ratios.values()):.2f}x",
        ", ".join(f"{name} {ratios[name]:.2f}x" for name in worst),
    )


def report(hive: Path, duckdb: Path, shared: Path) -> bool:
    kit = shared / "tpcds"
    subprocess.run([kit / "generate", "1", DATA], check=True, stdout=subprocess.DEVNULL)
    heading("TPC-DS", "all queries (s)", "geometric mean", "the worst")
    text, parquet = (
        seconds_by_query(kit, "--hive", hive, "--duckdb", duckdb, "--format", name)
        for name in ("text", "parquet")
    )
    summarise("text, against DuckDB", text)
    summarise("Parquet, against DuckDB", parquet)
    orc = seconds_by_query(kit, "--hive", hive, "--format", "orc")
    summarise(
        "ORC, against skep on Parquet", {name: [*orc[name], parquet[name][0]] for name in orc}
    )
    return True
