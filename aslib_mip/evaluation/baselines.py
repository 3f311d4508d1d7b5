"""The decisions of the baselines on the published tracks, which ship with the package."""

import hashlib
import json
import lzma
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from aslib_mip.evaluation.decisions import Decisions
from aslib_mip.evaluation.result import Result
from aslib_mip.evaluation.scorer import Scorer
from aslib_mip.utils.storage import write_atomically

DATA_DIRECTORY = Path(__file__).with_name("data")
_SUFFIX = ".json.xz"


class PublishedBaselines:
    """The baselines on the folds of ``scorer``, whose scenario was published with ``checksum``. There may be none."""

    def __init__(self, checksum: str, scorer: Scorer) -> None:
        # Decisions are stored by position, so they apply only to exactly these folds and algorithms.
        instances = scorer.scenario.features.index
        folds = [[instances[indices].tolist() for indices in (fold.train, fold.test)] for fold in scorer.folds]
        key = hashlib.sha256(json.dumps([checksum, scorer.scenario.algorithms, folds]).encode()).hexdigest()
        self.directory, self._scorer = DATA_DIRECTORY / key[:16], scorer
        self.names = sorted(path.name.removesuffix(_SUFFIX) for path in self.directory.glob(f"*{_SUFFIX}"))

    def score(self, name: str) -> Result:
        """Score one of ``names``, averaged over its selector seeds."""
        content = json.loads(lzma.decompress((self.directory / f"{name}{_SUFFIX}").read_bytes()))
        decisions_by_seed = [[Decisions.from_json(fold) for fold in folds] for folds in content["decisions"]]
        return replace(self._scorer.score_seeds(name, decisions_by_seed), outside_data=content["outside_data"])

    def write(self, name: str, decisions_by_seed: Sequence[Sequence[Decisions]], outside_data: str) -> None:
        """Store a baseline's decisions for each selector seed and fold."""
        decisions = [[fold.to_json() for fold in folds] for folds in decisions_by_seed]
        text = json.dumps({"outside_data": outside_data, "decisions": decisions}, separators=(",", ":"))
        with write_atomically(self.directory / f"{name}{_SUFFIX}") as temporary_path:
            temporary_path.write_bytes(lzma.compress(text.encode()))
