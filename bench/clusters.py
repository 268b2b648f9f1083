"""The jobs, unchanged, in real Hive and in Spark's SQL shell. Each runs once: they take a while."""

import statistics
import subprocess
from pathlib import Path

from harness import Bench, Suite, fastest, heading, row

RIVALS = {"Hive": "hive", "Spark": "spark-sql"}
OPTIONS = ["-S", "--hiveconf", "hive.exec.dynamic.partition.mode=nonstrict", "-e"]


def report(bench: Bench, reference: Path, repeats: int) -> bool:
    """Says whether all answers agree."""
    subprocess.run([reference / "setup"], check=True, stdout=subprocess.DEVNULL)
    suite = Suite.load("jobs")
    bench.prepare(suite.tables)
    programs = {name: [str(reference.resolve() / file), *OPTIONS] for name, file in RIVALS.items()}
    for program in programs.values():
        bench.run(program, "".join(bench.declaration(*each) for each in suite.tables.items()))

    columns = [cell for name in RIVALS for cell in (f"{name} (s)", "skep is")]
    heading(f"jobs, {bench.rows:,} rows", "skep (s)", *columns)
    ratios: dict[str, list[float]] = {name: [] for name in RIVALS}
    all_agree = True
    for job_name, job in suite.jobs.items():
        ours = fastest([bench.run_skep(job) for _ in range(repeats)])
        cells = []
        for name, program in programs.items():
            theirs = bench.run(program, job.hive)
            ratios[name].append(theirs.seconds / ours.seconds)
            agree = theirs.rows == ours.rows
            all_agree &= agree
            verdict = f"{ratios[name][-1]:.0f}x" if agree else f"WRONG: {theirs.rows[:2]}"
            cells += [f"{theirs.seconds:.1f}", verdict]
        row(job_name, f"{ours.seconds:.3f}", *cells)
    means = [f"{statistics.geometric_mean(each):.0f}x" for each in ratios.values()]
    row("geometric mean", "", *(cell for mean in means for cell in ("", mean)))
    return all_agree
