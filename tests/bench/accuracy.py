"""How far demescope's answer is from a peer's. Each function gives a short phrase."""

import csv
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from cohorts import Cohorts


@dataclass(frozen=True)
class Outcome:
    cohorts: Cohorts
    prefix: Path
    ours: Path  # the folder each ran in
    theirs: Path


def table(path: Path) -> list[dict[str, str]]:
    with open(path, newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def likelihood(outcome: Outcome) -> str:
    tool = outcome.cohorts.in_reference("tools/loglik")

    def score(folder: Path) -> float:
        files = [next(folder.rglob(pattern)) for pattern in ("*.Q", "*.P")]
        return float(subprocess.check_output([tool, outcome.prefix, *files]))

    ours, theirs = score(outcome.ours), score(outcome.theirs)
    return f"log-likelihood {ours:.2f}, {ours - theirs:+.2f} on the peer's"


def components(outcome: Outcome) -> str:
    """The programs scale markers differently, so only axes that carry structure are compared."""

    def axes(path: Path) -> np.ndarray:
        return np.array([[float(row[f"PC{a}"]) for a in (1, 2, 3)] for row in table(path)]).T

    ours, theirs = axes(outcome.ours / "out/pca.tsv"), axes(outcome.theirs / "out.eigenvec")
    worst = min(abs(np.corrcoef(a, b)[0, 1]) for a, b in zip(ours, theirs))
    return f"PC1-3 correlate at least {worst:.6f}"


def missing_calls(outcome: Outcome) -> str:
    log = (outcome.ours / "log").read_text()
    ours = int(re.findall(r"^missing_calls\t(\d+)", log, re.MULTILINE)[0])
    theirs = sum(int(row["MISSING_CT"]) for row in table(outcome.theirs / "out.smiss"))
    return f"{ours:,} missing calls; the peer has {theirs:,}"


def pair_gap(ours: Path, theirs: Path, our_columns: str, their_columns: str) -> str:
    def by_pair(path: Path, columns: str) -> dict[frozenset[str], float]:
        a, b, value = columns.split()
        return {frozenset((row[a], row[b])): float(row[value]) for row in table(path)}

    mine, peers = by_pair(ours, our_columns), by_pair(theirs, their_columns)
    shared = mine.keys() & peers.keys()
    gap = max((abs(mine[pair] - peers[pair]) for pair in shared), default=0.0)
    return f"{len(shared)} pairs within {gap:.1g}; {len(mine.keys() ^ peers.keys())} unmatched"


def kinship(outcome: Outcome) -> str:
    ours, theirs = outcome.ours / "out/kinship.tsv", outcome.theirs / "out.kin0"
    return pair_gap(ours, theirs, "id1 id2 kinship", "IID1 IID2 KINSHIP")


def fst(outcome: Outcome) -> str:
    ours, theirs = outcome.ours / "out/fst.tsv", outcome.theirs / "out.fst.summary"
    return pair_gap(ours, theirs, "a b fst", "#POP1 POP2 HUDSON_FST")


def pruning(outcome: Outcome) -> str:
    ours = set((outcome.ours / "out/prune.in").read_text().split())
    theirs = set((outcome.theirs / "out.prune.in").read_text().split())
    return f"keeps {len(ours):,}, the peer {len(theirs):,}, both {len(ours & theirs):,}"


def tree(outcome: Outcome) -> str:
    """Two samples that join each other do so at their distance, which is twice PLINK's 1-IBS."""
    ids = (outcome.theirs / "out.mdist.id").read_text().split()[1::2]
    row = {name: i for i, name in enumerate(ids)}
    distance = np.fromfile(outcome.theirs / "out.mdist.bin", np.float32).reshape(len(ids), -1)
    newick = (outcome.ours / "out/tree.nwk").read_text().replace("'", "")
    pairs = re.findall(r"\(([^(),:]+):([^(),]+),([^(),:]+):[^(),]+\)", newick)
    gap = max(abs(float(half) - distance[row[a], row[b]]) for a, half, b in pairs)
    return f"{len(pairs)} sister pairs join at the peer's distance, within {gap:.1g}"
