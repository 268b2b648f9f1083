"""Puts many queries to a `hive` program in one run."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .values import ROWS, Table

MARKER = "differential.next"
EXPRESSIONS_PER_QUERY = 25

# The lines that a query printed, or None if it failed.
Answer = list[str] | None


@dataclass(frozen=True)
class Program:
    path: Path
    folder: Path
    table: Table
    settings: tuple[str, ...] = ()

    def ask(self, queries: list[str]) -> list[Answer]:
        """The lines of each answer are sorted."""
        return [_answer(text) for text in self.outputs(queries)]

    def outputs(self, queries: list[str]) -> list[str]:
        """All that each query prints, errors included."""
        if not queries:
            return []
        script = "".join(f"set {setting};\n" for setting in (*self.settings, f"{MARKER}=1"))
        script += self.table.setup("t.txt")
        script += "".join(f"set {MARKER};\n{query};\n" for query in queries) + f"set {MARKER};\n"
        output = self._run(script)
        _, *printed, _ = output.split(f"{MARKER}=1\n")
        assert len(printed) == len(queries), f"stopped at: {queries[len(printed)]}\n{output[-999:]}"
        assert "internal error" not in output, output[output.index("internal error") :][:999]
        return printed

    def evaluate(
        self, expressions: list[str], per_query: int = EXPRESSIONS_PER_QUERY
    ) -> list[Answer]:
        """The value of each expression in each row of the table."""
        groups = [expressions[i : i + per_query] for i in range(0, len(expressions), per_query)]
        answers = self.ask([f"SELECT 100 + id, {', '.join(group)} FROM t" for group in groups])
        values: list[Answer] = []
        for group, lines in zip(groups, answers, strict=True):
            rows = [line.split("\t") for line in lines or []]
            whole = len(rows) == ROWS and all(len(row) == len(group) + 1 for row in rows)
            values += [[row[i + 1] for row in rows] if whole else None for i in range(len(group))]
        if per_query == 1:
            return values
        # One expression that fails takes its neighbours with it.
        failed = [sql for sql, value in zip(expressions, values, strict=True) if value is None]
        retried = iter(self.evaluate(failed, per_query=1))
        return [value or next(retried) for value in values]

    def _run(self, script: str) -> str:
        self.folder.mkdir(exist_ok=True)
        (self.folder / "t.txt").write_text(self.table.text(), encoding="utf-8")
        (self.folder / "batch.hql").write_text(script, encoding="utf-8")
        return subprocess.run(
            [self.path, "-S", "--hiveconf", "hive.cli.errors.ignore=true", "-f", "batch.hql"],
            cwd=self.folder,
            # Hive 2.3 holds timestamps in the local zone, and 3.1 in none. In UTC they agree.
            env=os.environ | {"TZ": "UTC", "SKEP_HOME": str(self.folder / "state")},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            check=False,
        ).stdout


def _answer(text: str) -> Answer:
    lines = [line for line in text.split("\n")[:-1] if not line.lower().startswith("warning: ")]
    if any(line.startswith(("FAILED: ", "Failed with exception")) for line in lines):
        return None
    return sorted(lines)
