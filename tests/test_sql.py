"""Runs each file of tests/sql, and the examples' own tests, with `skep test`."""

from pathlib import Path

import pytest
from conftest import ROOT, Hive

FILES = sorted(
    path for folder in ("tests/sql", "examples") for path in (ROOT / folder).rglob("[!_]*.test")
)


@pytest.mark.parametrize(
    "path",
    FILES,
    ids=lambda path: str(path.relative_to(ROOT).with_suffix("")).removeprefix("tests/sql/"),
)
def test_sql(path: Path, hive: Hive) -> None:
    result = hive.run("test", str(path.relative_to(ROOT)), program="skep", cwd=ROOT)
    if result.status != 0:
        pytest.fail(result.stdout + result.stderr, pytrace=False)
