"""Formats numbers for tables. A missing value is a dash."""


def format_percent(value: float | None) -> str:
    """Format a fraction as a percentage with one decimal."""
    return "-" if value is None else f"{value:z.1%}"


def format_number(value: float | None) -> str:
    """Format a number with four significant digits, or one decimal from 1000 up."""
    if value is None:
        return "-"
    return f"{value:.1f}" if abs(value) >= 1000 else f"{value:#.4g}"


def format_percent_range(interval: tuple[float, float] | None) -> str:
    """Format an interval of fractions as percentages."""
    return "-" if interval is None else " to ".join(map(format_percent, interval))


def format_gain(gain: float | None, interval: tuple[float, float] | None) -> str:
    """Format a fraction as a percentage, followed by its interval if it has one."""
    return format_percent(gain) + (f" ({format_percent_range(interval)})" if interval else "")
