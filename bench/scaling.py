"""How the jobs' time and memory grow with ten times the rows, and shrink with a second core."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from harness import Bench, Job, Suite, Timing, fastest, heading, row

# These hold no rows, so their memory should not grow.
STREAMING = {
    "scan": Job("SELECT count(*) FROM profiles WHERE carrier = 'net1';"),
    "insert": Job("DROP TABLE IF EXISTS copied; CREATE TABLE copied AS SELECT * FROM events;"),
}


@contextmanager
def one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def report(small: Bench, large: Bench, repeats: int) -> bool:
    """Says whether the number of cores left all answers the same."""
    suite = Suite.load("jobs")

    def best(bench: Bench, job: Job) -> Timing:
        bench.prepare(suite.tables_of(job))
        return fastest([bench.run_skep(job) for _ in range(repeats)])

    heading("scaling", "time at ten times the rows", "memory (MB)", "all cores against one")
    all_agree = True
    for name, job in (suite.jobs | STREAMING).items():
        few, many = best(small, job), best(large, job)
        with one_core():
            alone = best(large, job)
        agree = alone.rows == many.rows
        all_agree &= agree
        row(
            name,
            f"{many.seconds / few.seconds:.1f} times",
            f"{few.megabytes:.0f} to {many.megabytes:.0f}",
            f"{alone.seconds / many.seconds:.2f}x" if agree else "WRONG",
        )
    return all_agree
