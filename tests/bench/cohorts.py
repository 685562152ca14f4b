"""The data sets that jobs run on. Generated ones are made once and kept."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from measure import Skipped

PROJECT = Path(__file__).resolve().parents[2]
SIZES = {
    "S": (1_000, 20_000),
    "M": (2_500, 100_000),
    "L": (20_000, 100_000),
    "crowd": (100_000, 3_000),
}


@dataclass(frozen=True)
class Cohorts:
    reference: Path
    store: Path

    def in_reference(self, name: str) -> Path:
        if not (self.reference / name).exists():
            raise Skipped(f"{self.reference / name} is absent")
        return self.reference / name

    def prefix(self, name: str) -> Path:
        """The prefix of a PLINK file set: a reference set, a size, or any other prefix."""
        if name in ("hapmap3", "wolves"):
            return self.in_reference(f"data/{name}") / name
        if name not in SIZES:
            return Path(name.removesuffix(".bed")).resolve()
        prefix = self.store / name
        if not Path(f"{prefix}.trueQ").exists():
            tool = self.in_reference("tools/cohort")
            self.store.mkdir(parents=True, exist_ok=True)
            subprocess.run([tool, prefix, *map(str, SIZES[name])], check=True)
        return prefix

    def vcf(self, prefix: Path) -> Path:
        path = self.store / f"{prefix.name}.vcf.gz"
        if not path.exists() or path.stat().st_mtime < Path(f"{prefix}.bed").stat().st_mtime:
            if not shutil.which("plink2"):
                raise Skipped("plink2, which makes the VCF, is not on PATH")
            self.store.mkdir(parents=True, exist_ok=True)
            partial = self.store / "partial"
            export = ["--export", "vcf", "bgz", "id-paste=iid", "--silent"]
            subprocess.run(["plink2", "--bfile", prefix, *export, "--out", partial], check=True)
            Path(f"{partial}.vcf.gz").rename(path)
        return path
