"""Parses a table of features: wide, with a row per instance, or long, with a row per instance and feature."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from aslib_mip.formats.folds import NEVER_TESTED
from aslib_mip.formats.tables.durations import parse_seconds, split_unit
from aslib_mip.formats.tables.names import normalize_header, unescape_cells, unescape_header
from aslib_mip.formats.tables.numbers import MISSING_WORDS, is_free_text, parse_integers, parse_numbers
from aslib_mip.formats.tables.table import Table, is_index_header, is_instance_header, is_unnamed
from aslib_mip.scenario.splits import OFFICIAL
from aslib_mip.scenario.validation import STEP_STATUSES
from aslib_mip.utils.errors import format_names
from aslib_mip.utils.logs import logger

_FEATURE_NAME_HEADERS = ("feature", "featurename", "variable")
_COST_HEADERS = ("featurecost", "featurecosts", "featuretime")
_FOLD_HEADER = re.compile(r"fold(?: \((.+)\))?", re.IGNORECASE)


class InstanceData(NamedTuple):
    """The content of a table of features, indexed by instance.

    ``attributes`` has those of the columns group, family, cost and status that the table gives, and ``test_folds``
    the fold numbers of each split.
    """

    features: pd.DataFrame
    attributes: pd.DataFrame
    test_folds: dict[str, pd.Series]


def format_fold_header(split: str) -> str:
    """Return the header of the column with a split's fold numbers."""
    return "fold" if split == OFFICIAL else f"fold ({split})"


def is_special_feature_header(header: str) -> bool:
    """Return whether a column could be read as anything but the feature of that name."""
    special_headers = ("group", "family", "fold", "featurestatus", *_FEATURE_NAME_HEADERS)
    is_named = normalize_header(header) in special_headers or split_unit(header)[0] in _COST_HEADERS
    return is_named or is_instance_header(header) or is_index_header(header)


def parse_features(table: Table, instances: pd.Index) -> InstanceData:
    """Parse the table, which must describe exactly ``instances``."""
    name_column, value_column = table.find_column(*_FEATURE_NAME_HEADERS), table.find_column("value")
    instance_column = table.find_instance_column([name_column])
    row_instances = table.get_names(instance_column, instances)
    if len(missing := instances.difference(row_instances)):
        raise table.create_error(f"no features for {format_names(missing)}")
    if len(unknown := pd.Index(row_instances).difference(instances)):
        raise table.create_error(f"the table of runs has nothing for {format_names(unknown)}")

    attribute_columns = _find_attribute_columns(table)
    fold_columns = {match[1] or OFFICIAL: match[0] for match in map(_FOLD_HEADER.fullmatch, table.cells) if match}
    columns = table.get_other_columns([instance_column, *attribute_columns.values(), *fold_columns.values()])
    if name_column and value_column:
        features = _parse_long_features(table, row_instances, name_column, value_column)
        unused_columns = [column for column in columns if column not in (name_column, value_column)]
    else:
        index_columns = table.find_index_columns(columns, instance_column)
        unused_columns = [name for name in columns if name in index_columns or is_free_text(table.cells[name])]
        features = _parse_wide_features(table, row_instances, [name for name in columns if name not in unused_columns])
    if "instance" in features:
        raise table.create_error("a feature cannot be named 'instance'")
    if unused_columns:
        logger.info(f"{table.path}: unused columns: {format_names(map(repr, unused_columns), max_count=40)}")

    def index_by_instance(column: str, values: pd.Series) -> pd.Series:
        groups = values.groupby(row_instances)
        if (has_conflict := groups.nunique() > 1).any():
            raise table.create_error(f"{has_conflict.idxmax()} has several values of {column}")
        return groups.first().reindex(instances)

    attributes = pd.DataFrame(index=instances)
    for attribute, column in attribute_columns.items():
        attributes[attribute] = index_by_instance(column, _parse_attribute(table, attribute, column))
    test_folds = {split: index_by_instance(name, parse_integers(table, name)) for split, name in fold_columns.items()}
    return InstanceData(
        features.reindex(instances),
        _fill_missing_attributes(table, attributes),
        {split: _renumber_folds(table, split, folds) for split, folds in test_folds.items()},
    )


def _find_attribute_columns(table: Table) -> dict[str, str]:
    columns = {
        "group": table.find_column("group"),
        "family": table.find_column("family"),
        "cost": next((column for column in table.cells if split_unit(column)[0] in _COST_HEADERS), None),
        "status": table.find_column("featurestatus"),
    }
    return {attribute: column for attribute, column in columns.items() if column}


def _parse_attribute(table: Table, attribute: str, column: str) -> pd.Series:
    """Parse a column that is not a feature. Blank cells become missing values."""
    cells = table.cells[column]
    if attribute == "cost":
        values = parse_seconds(table, cells.to_frame(), [split_unit(column)[1]])[column]
        is_invalid, expected = (values < 0) | np.isinf(values), "finite and not negative"
    elif attribute == "status":
        values = cells.str.lower().mask(cells.str.lower().isin(MISSING_WORDS))
        is_invalid, expected = values.notna() & ~values.isin(STEP_STATUSES), f"one of {format_names(STEP_STATUSES, 7)}"
    else:
        return unescape_cells(cells).mask(cells == "")
    if is_invalid.any():
        line = is_invalid.idxmax()
        raise table.create_error(f"{column} must be {expected}, got '{cells[line]}'", line)
    return values


def _fill_missing_attributes(table: Table, attributes: pd.DataFrame) -> pd.DataFrame:
    defaults = {"group": attributes.index.to_series(), "family": "", "status": "ok"}
    if "cost" in attributes and 0 < attributes["cost"].count() < len(attributes):
        defaults["cost"] = attributes["cost"].max()
        logger.info(f"{table.path}: a missing feature cost is taken to be the largest one, {defaults['cost']:g} s.")
    return attributes.fillna(defaults)


def _renumber_folds(table: Table, split: str, folds: pd.Series) -> pd.Series:
    """Number the official folds from 1, since they test every instance and the table may start at 0."""
    if folds.nunique() < 2 or folds.min() < NEVER_TESTED:
        raise table.create_error(f"{format_fold_header(split)} needs two or more different numbers, none negative")
    return folds.rank(method="dense").astype(int) if split == OFFICIAL else folds


def _parse_long_features(table: Table, row_instances: pd.Series, name_column: str, value_column: str) -> pd.DataFrame:
    rows = pd.DataFrame({"instance": row_instances, "feature": table.get_names(name_column)})
    _validate_unique_rows(table, rows)
    # Two spellings that no instance has both of are one misspelled feature, which would get missing values.
    keys = rows["feature"].str.normalize("NFKC").str.casefold().str.rstrip(".")
    for _, spellings in rows.groupby(keys):
        if spellings["feature"].nunique() > 1 and spellings["instance"].is_unique:
            names = format_names(map(repr, spellings["feature"].unique()))
            raise table.create_error(f"one feature has the spellings {names}", spellings.index[0])
    rows["value"] = parse_numbers(table, table.cells[[value_column]], allow_booleans=True)[value_column]
    features = rows.pivot(index="instance", columns="feature", values="value")
    return features[rows["feature"].unique()].rename_axis(columns=None)


def _parse_wide_features(table: Table, row_instances: pd.Series, columns: Sequence[str]) -> pd.DataFrame:
    _validate_unique_rows(table, row_instances.to_frame("instance"))
    if not columns:
        raise table.create_error(f"no feature columns among {format_names(table.cells)}")
    if any(map(is_unnamed, columns)):
        raise table.create_error("a feature column has no name")
    values = parse_numbers(table, table.cells[list(columns)], allow_booleans=True)
    features = values.set_axis(row_instances).rename(columns=unescape_header)
    if features.columns.has_duplicates:
        raise table.create_error(f"two features are named '{features.columns[features.columns.duplicated()][0]}'")
    return features


def _validate_unique_rows(table: Table, keys: pd.DataFrame) -> None:
    if (is_repeated := keys.duplicated()).any():
        line = is_repeated.idxmax()
        raise table.create_error(f"{keys.loc[line, 'instance']} is listed twice", line)
