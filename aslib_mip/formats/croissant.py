"""Writes a stored scenario's Croissant metadata, with the responsible-AI fields that NeurIPS requires."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import Field, JsonValue

from aslib_mip.formats.dataset_index import list_stored_tables
from aslib_mip.scenario import Scenario
from aslib_mip.utils.errors import format_names
from aslib_mip.utils.logs import logger
from aslib_mip.utils.records import Record, translate_validation_errors
from aslib_mip.utils.storage import write_atomically
from aslib_mip.utils.text import parse_json, read_text

CROISSANT_FILE = "croissant.json"
CROISSANT_MARKER = '\n   "@id": "feature_steps.parquet",'  # every release has written this line, with this indent

_CARD_URL = "README.md"  # relative to croissant.json, as the tables' addresses are
_NAMESPACE = "http://mlcommons.org/croissant/"
_TERMS = (
    "citeAs column equivalentProperty extract field fileProperty fileObject fileSet format includes "
    "isLiveDataset jsonPath key md5 parentField path recordSet references regex "
    "repeated replace samplingRate separator source subField transform"
)
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": _NAMESPACE,
    "rai": f"{_NAMESPACE}RAI/",
    "dct": "http://purl.org/dc/terms/",
    "prov": "http://www.w3.org/ns/prov#",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    **{term: f"cr:{term}" for term in _TERMS.split()},
}
_DATA_TYPES = {"sc:Boolean": pa.types.is_boolean, "sc:Integer": pa.types.is_integer, "sc:Float": pa.types.is_floating}


class Publication(Record):
    """The facts that Croissant requires and that only the publisher knows."""

    url: str | None = Field(default=None, pattern=r"^https?://\S+$")
    creators: tuple[str, ...] = ()
    date_published: date | None = None


@dataclass(frozen=True)
class Documentation:
    """What the responsible-AI fields say about one scenario. Its card has the same method and limitations."""

    method: str
    limitations: str
    biases: str
    has_synthetic_data: bool
    source_datasets: list[str]


def read_publication(
    directory: Path, *, url: str | None, creators: Sequence[str], date_published: str | None
) -> Publication:
    """Validate the given facts, taking each omitted one from the croissant.json in ``directory`` if it has it."""
    path = directory / CROISSANT_FILE
    stored = parse_json(read_text(path), path) if path.exists() else {}
    stored_creators = stored.get("creator", [])
    with translate_validation_errors(CROISSANT_FILE):
        return Publication.model_validate(
            {
                "url": url or (None if stored.get("url") == _CARD_URL else stored.get("url")),
                "creators": [creators] if isinstance(creators, str) else creators or _list_names(stored_creators),
                "date_published": date_published or stored.get("datePublished"),
            }
        )


def _list_names(creators: JsonValue) -> list[JsonValue]:
    """List the names in a Croissant ``creator``, which is one value or several, each an object or a string."""
    items = creators if isinstance(creators, list) else [creators]
    return [item.get("name") if isinstance(item, dict) else item for item in items]


def write_croissant(
    scenario: Scenario, directory: Path, publication: Publication, documentation: Documentation
) -> None:
    """Write croissant.json beside the scenario's tables. An unknown required field is omitted and logged."""
    metadata = scenario.metadata
    required_fields = {
        "license": metadata.licence,
        "url": publication.url or _CARD_URL,
        "creator": [{"@type": "sc:Organization", "name": name} for name in publication.creators],
        "datePublished": publication.date_published and publication.date_published.isoformat(),
    }
    if missing_fields := [name for name, value in required_fields.items() if not value]:
        logger.warning(f"{directory / CROISSANT_FILE} omits {format_names(missing_fields)}, which Croissant requires")
    paths = [directory / f"{table}.parquet" for table in list_stored_tables(metadata)]
    content = {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": f"{_NAMESPACE}1.0",
        "name": metadata.name,
        "description": metadata.description or f"Runs of {len(scenario.algorithms)} algorithms on {len(scenario)} MIPs",
        "version": f"{metadata.version}.0.0",
        **{name: value for name, value in required_fields.items() if value},
        **_create_responsible_ai_fields(scenario, documentation),
        "distribution": [_create_file_object(path.name, metadata.files[path.name]) for path in paths],
        "recordSet": [_create_record_set(path) for path in paths],
    }
    with write_atomically(directory / CROISSANT_FILE) as temporary_path:
        temporary_path.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


def _create_responsible_ai_fields(scenario: Scenario, documentation: Documentation) -> dict[str, object]:
    return {
        "rai:dataCollection": documentation.method,
        "rai:dataLimitations": documentation.limitations,
        "rai:dataBiases": documentation.biases,
        "rai:personalSensitiveInformation": (
            "The tables hold instance names, numeric features and measurements of solver runs. "
            "Instance files that were not generated were not screened for personal or confidential information."
        ),
        "rai:dataUseCases": (
            "Training and comparing selectors that choose a mixed-integer programming algorithm per instance, "
            f"scored by {scenario.measure} on the scenario's splits."
        ),
        "rai:dataSocialImpact": (
            "Recorded runs let selectors be compared without spending the computation again. "
            "Reading them as a general ranking of solvers would mislead, since they cover one cutoff and instance set."
        ),
        "rai:hasSyntheticData": documentation.has_synthetic_data,
        "prov:wasDerivedFrom": [{"@type": "sc:Dataset", "name": name} for name in documentation.source_datasets],
        "prov:wasGeneratedBy": {
            "@type": "prov:Activity",
            "name": "aslib-mip build",
            "description": documentation.method,
        },
    }


def _create_file_object(name: str, sha256: str) -> dict[str, str]:
    return {
        "@type": "cr:FileObject",
        "@id": name,
        "name": name,
        "contentUrl": name,
        "encodingFormat": "application/x-parquet",
        "sha256": sha256,
    }


def _create_record_set(path: Path) -> dict[str, object]:
    fields = [
        {
            "@type": "cr:Field",
            "@id": f"{path.stem}/{column.name}",
            "name": column.name,
            "dataType": next((name for name, matches in _DATA_TYPES.items() if matches(column.type)), "sc:Text"),
            "source": {"fileObject": {"@id": path.name}, "extract": {"column": column.name}},
        }
        for column in pq.read_schema(path)
    ]
    return {"@type": "cr:RecordSet", "@id": path.stem, "name": path.stem, "field": fields}
