#!/usr/bin/env python3
"""Times whole demescope commands beside the programs on PATH that do the same job.

Both get the same threads. A time is the best of several runs, and the ratio is the peer's time
over demescope's. Needs numpy, GNU time for peak memory, and pyte for the explorer.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import accuracy
from cohorts import PROJECT, Cohorts
from explorer import measure_explorer, report_idle, report_keys, report_reopening
from measure import Cost, Failed, Skipped, Words, measure, untuned_environment

Measure = Callable[[Words, Path, Mapping[str, str]], Cost]
PATIENCE_SECONDS = 10  # a command is not repeated once it has used this much


@dataclass(frozen=True)
class Job:
    """Commands may use {prefix}, {vcf}, {labels} and {threads}."""

    name: str
    cohort: str
    ours: str
    peer: str = ""
    compare: Callable[[accuracy.Outcome], str] | None = None
    measure_ours: Measure = measure
    report: Callable[[Words, Path], str] | None = None  # a line in place of the costs


RUN = "run {prefix}.bed -o out"
PLINK = "--threads {threads} --out out"
PLINK2 = f"plink2 --bfile {{prefix}} {PLINK}"
JOBS = [
    Job(
        "admixture",
        "hapmap3",
        f"{RUN} --no-qc --only admixture --k 5 --runs 1",
        "admixture {prefix}.bed 5 -j{threads}",
        accuracy.likelihood,
    ),
    Job("pca", "M", f"{RUN} --no-qc --only pca", f"{PLINK2} --pca 10", accuracy.components),
    Job(
        "vcf",
        "M",
        "info {vcf}",
        f"plink2 --vcf {{vcf}} --missing sample-only {PLINK}",
        accuracy.missing_calls,
    ),
    Job(
        "kinship",
        "M",
        f"{RUN} --no-qc --only kinship",
        f"{PLINK2} --make-king-table --king-table-filter 0.0442",
        accuracy.kinship,
    ),
    Job(
        "prune",
        "M",
        f"{RUN} --only prune --maf 0 --marker-call-rate 0 --sample-call-rate 0 --ld-r2 0.2",
        f"{PLINK2} --indep-pairwise 50 5 0.2",
        accuracy.pruning,
    ),
    Job(
        "fst",
        "M",
        f"{RUN} --no-qc --only fst",
        f"{PLINK2} --family pop --fst pop method=hudson",
        accuracy.fst,
    ),
    Job(
        "tree",
        "M",
        f"{RUN} --no-qc --only tree",
        f"plink1.9 --bfile {{prefix}} --distance square bin4 1-ibs flat-missing {PLINK}",
        accuracy.tree,
    ),
    Job("explorer", "hapmap3", "{prefix}.bed {labels}", measure_ours=measure_explorer),
    # So many runs that the analyses outlast the keys.
    Job("keys", "M", "{prefix}.bed --runs 100 --cache cache", report=report_keys),
    Job("keys", "crowd", "{prefix}.bed --no-qc --runs 100 --cache cache", report=report_keys),
    Job("idle", "hapmap3", "{prefix}.bed {labels} --cache cache", report=report_idle),
    Job("reopen", "hapmap3", "{prefix}.bed {labels} --cache cache", report=report_reopening),
    Job("reopen", "M", "{vcf} --cache cache", report=report_reopening),
]


def expand(command: str, cohorts: Cohorts, prefix: Path, threads: int) -> list[str]:
    labels = Path(f"{prefix}.pops.tsv")
    values = {
        "prefix": prefix,
        "threads": threads,
        "vcf": cohorts.vcf(prefix) if "{vcf}" in command else "",
        "labels": f"--pops={labels}" if labels.exists() else "",
    }
    return [word for part in command.split() if (word := part.format(**values))]


def best_of(repeats: int, run: Measure, words: Words, folder: Path, env: Mapping[str, str]) -> Cost:
    costs: list[Cost] = []
    while len(costs) < repeats and sum(cost.seconds for cost in costs) < PATIENCE_SECONDS:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        costs.append(run(words, folder, env))
    return min(costs)


def print_row(name: str, program: str, cost: Cost, rest: str = "") -> None:
    figures = f"{cost.seconds:9.3f}{cost.cpu_seconds:9.2f}{cost.megabytes:9.0f}"
    print(f"{name:<20}{program:<11}{figures}  {rest}".rstrip(), flush=True)


def run_job(job: Job, options: argparse.Namespace, cohorts: Cohorts, scratch: Path) -> None:
    prefix = cohorts.prefix(options.cohort or job.cohort)
    outcome = accuracy.Outcome(cohorts, prefix, scratch / "ours", scratch / "theirs")
    words = expand(f"{job.ours} --threads {{threads}}", cohorts, prefix, options.threads)
    words.insert(0, str(options.program.resolve()))
    if job.report:
        print(f"{f'{job.name}, {prefix.name}':<20}{job.report(words, scratch)}", flush=True)
        return
    words.append("--no-cache")
    ours = best_of(options.repeats, job.measure_ours, words, outcome.ours, os.environ)
    print_row(f"{job.name}, {prefix.name}", "demescope", ours)
    if not job.peer or options.alone:
        return
    peer = job.peer.split()[0]
    if not shutil.which(peer):
        raise Skipped(f"{peer} is not on PATH")
    words = expand(job.peer, cohorts, prefix, options.threads)
    theirs = best_of(options.repeats, measure, words, outcome.theirs, untuned_environment())
    try:
        agreement = job.compare(outcome) if job.compare else ""
    except Skipped as why:
        agreement = f"not compared: {why}"
    print_row("", peer, theirs, f"{theirs.seconds / ours.seconds:6.1f}x  {agreement}")


def read_options() -> argparse.Namespace:
    names = list(dict.fromkeys(job.name for job in JOBS))
    reference = os.environ.get("DEMESCOPE_REFERENCE", PROJECT.parent / "shared")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help=f"any of {', '.join(names)} (all)")
    parser.add_argument("--program", type=Path, default=PROJECT / "build/demescope")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--alone", action="store_true", help="run no peers")
    parser.add_argument("--cohort", help="for every job: hapmap3, wolves, a size or a prefix")
    parser.add_argument("--reference", type=Path, default=reference, help="data and tools")
    parser.add_argument(
        "--store", type=Path, default=PROJECT / "build/bench", help="where cohorts are kept"
    )
    options = parser.parse_args()
    if unknown := set(options.jobs) - set(names):
        parser.error(f"no job is called {unknown.pop()}; there are {', '.join(names)}")
    return options


def main() -> int:
    options = read_options()
    cohorts = Cohorts(options.reference.resolve(), options.store.resolve())
    print(f"{options.threads} threads, best of up to {options.repeats} runs")
    figures = "".join(f"{title:>9}" for title in ("wall s", "CPU s", "peak MB", "ratio"))
    print(f"{'job':<20}{'program':<11}{figures}  accuracy")
    status = 0
    for job in JOBS:
        if options.jobs and job.name not in options.jobs:
            continue
        with tempfile.TemporaryDirectory(prefix="demescope-bench-") as scratch:
            try:
                run_job(job, options, cohorts, Path(scratch))
            except Skipped as why:
                print(f"{job.name:<20}skipped: {why}")
            except Failed as why:
                print(f"{job.name:<20}FAILED: {why}")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
