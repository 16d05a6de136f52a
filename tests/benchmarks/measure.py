"""Clocks, a memory gauge and Markdown tables, for all the benchmarks."""

import time
import tracemalloc


def seconds(*jobs, budget=1.0):
    """Each job's best time. The jobs take turns, until each has had the budget on average."""
    times = [[] for _ in jobs]
    while sum(map(sum, times)) < budget * len(jobs):
        for job, record in zip(jobs, times):
            start = time.perf_counter()
            job()
            record.append(time.perf_counter() - start)
    return [min(record) for record in times]


def peak_bytes(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def ms(duration):
    return f"{1000 * duration:,.0f} ms" if duration >= 0.1 else f"{1000 * duration:.3g} ms"


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(title, *headings):
    print(f"\n{title}\n")
    row(*headings)
    row(*["---"] * len(headings))
