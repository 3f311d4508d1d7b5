"""Parses numbers as spreadsheets, pandas and R write them."""

import numpy as np
import pandas as pd

from aslib_mip.formats.tables.table import DecimalMark, Table

MISSING_WORDS = ("", "?", "-", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none")
BOOLEAN_WORDS = {
    **dict.fromkeys(("true", "t", "yes", "y"), True),
    **dict.fromkeys(("false", "f", "no", "n"), False),
}
_SPACE_SEPARATOR = "[ \u00a0\u2009\u202f'\u2019]"
_SPACE_GROUPED = rf"[+-]?\d{{1,3}}({_SPACE_SEPARATOR}\d{{3}})+([.,]\d+)?"
_AMBIGUOUS = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"
_OTHER_MARK: dict[DecimalMark, DecimalMark] = {".": ",", ",": "."}


def parse_numbers(table: Table, cells: pd.DataFrame, *, allow_booleans: bool = False) -> pd.DataFrame:
    """Parse ``cells``, which are columns of ``table``, as floats. Missing values become NaN, and Booleans 1 and 0."""
    # Each distinct text is parsed once. They are in the order of the file, so an error names the first invalid cell.
    text_indices, distinct_texts = pd.Series(cells.to_numpy().ravel(), dtype="str").factorize(use_na_sentinel=False)
    texts = pd.Series(distinct_texts)
    if allow_booleans:
        digits = texts.str.lower().map({word: str(int(value)) for word, value in BOOLEAN_WORDS.items()})
        texts = texts.mask(digits.notna(), digits)

    def create_error(is_invalid: pd.Series, cause: str) -> Exception:
        row_index, column_index = divmod(int(np.argmax(text_indices == is_invalid.idxmax())), cells.shape[1])
        line, column = cells.index[row_index], cells.columns[column_index]
        return table.create_error(f"{column}: '{table.cells.loc[line, column]}' {cause}", line)

    texts = texts.mask(texts.str.lower().isin(MISSING_WORDS)).str.replace("\u2212", "-")
    is_percent = texts.str.endswith("%")
    texts = texts.str.removesuffix("%").str.strip()
    texts = texts.mask(texts.str.fullmatch(_SPACE_GROUPED), texts.str.replace(_SPACE_SEPARATOR, "", regex=True))

    decimal = table.decimal or _detect_decimal_mark(texts, table.delimiter)
    if decimal is None:
        is_ambiguous = texts.str.fullmatch(_AMBIGUOUS)
        is_unusual = is_ambiguous & texts.str.contains(_get_unusual_mark(table.delimiter), regex=False)
        advice = "pass decimal='.' or decimal=','"
        raise create_error(
            is_unusual if is_unusual.any() else is_ambiguous,
            f"has either a decimal mark or a thousands separator; {advice}",
        )
    separator = _OTHER_MARK[decimal]
    is_grouped = texts.str.fullmatch(rf"[+-]?[1-9]\d{{0,2}}([{separator}]\d{{3}})+([{decimal}]\d+)?")
    if (is_invalid := texts.str.contains(separator, regex=False) & ~is_grouped).any():
        raise create_error(is_invalid, f"is not a number with the decimal mark '{decimal}'")
    texts = texts.str.replace(separator, "").str.replace(decimal, ".")
    if (
        is_invalid := texts.notna() & ~texts.str.fullmatch(r"(?i)[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf(inity)?|nan)")
    ).any():
        raise create_error(is_invalid, "is not a number")
    values = texts.astype(float).to_numpy() / np.where(is_percent, 100, 1)
    return pd.DataFrame(values[text_indices].reshape(cells.shape), cells.index, cells.columns)


def parse_integers(table: Table, column: str) -> pd.Series:
    """Parse a column in which every value must be an integer."""
    values = parse_numbers(table, table.cells[[column]])[column]
    is_integer = (values % 1 == 0) & (values.abs() < 2**53)
    if not is_integer.all():
        line = is_integer.idxmin()
        raise table.create_error(f"{column} must be an integer, got '{table.cells.loc[line, column]}'", line)
    return values.astype(int)


def is_free_text(cells: pd.Series) -> bool:
    """Return whether a column has text, and no cell that starts with a number or is a Boolean."""
    if cells.str.match(r"\W*\d").any():
        return False
    words = cells.str.lower()
    return not words.isin([*BOOLEAN_WORDS, "inf", "-inf"]).any() and not words.isin(MISSING_WORDS).all()


def _get_unusual_mark(delimiter: str | None) -> DecimalMark:
    """Locales that delimit with semicolons write decimal commas."""
    return "." if delimiter == ";" else ","


def _detect_decimal_mark(texts: pd.Series, delimiter: str | None) -> DecimalMark | None:
    """Return the decimal mark of the numbers in ``texts``, or None if it is ambiguous."""
    unusual_mark = _get_unusual_mark(delimiter)
    usual_mark = _OTHER_MARK[unusual_mark]
    numbers = texts[texts.str.contains(unusual_mark, regex=False) & texts.str.fullmatch(r"[\d.,eE+-]+")]
    if numbers.empty:
        return usual_mark
    for mark, separator in _OTHER_MARK.items():
        # 1,234.5 and 1,234,567 can be read in one way only.
        if texts.str.fullmatch(rf"[+-]?\d{{1,3}}([{separator}]\d{{3}})+([{separator}]\d{{3}}|[{mark}]\d+)").any():
            return mark
    if numbers.str.fullmatch(_AMBIGUOUS).all():
        return None
    has_usual_decimal = texts.str.contains(usual_mark, regex=False) & ~texts.str.fullmatch(_AMBIGUOUS)
    if has_usual_decimal.any():
        return usual_mark
    return None if texts.str.contains(usual_mark, regex=False).any() else unusual_mark
