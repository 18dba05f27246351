"""Columns of numbers that measure nothing: IDs, codes for categories, and dates.

Values alone cannot tell the codes 1 to 5 from a rating of 1 to 5. So a column is suspected only if its name
says so too, or if the other columns show that the order of its values means nothing.
"""

import re

import numpy as np

_MOST_CODES = 30
_ID_NAME = re.compile(
    r"unnamed \d+(?: \d+)?|(?:subj(?:ect)?|participant|patient|respondent|person|case|record|household)"
    r" ?(?:id|no|nr|number)?|(?:.* )?(?:id|code|zip|zipcode|postcode)"
)
_CATEGORY_NAME = re.compile(
    r"(?:.* )?(?:arm|batch|brand|category|cent(?:er|re)|class|clinic|cluster|colou?r|condition|country|county"
    r"|cultivar|department|dept|diagnosis|district|ethnicity|group|hospital|industry|label|language|marital"
    r"|method|mode|nationality|occupation|origin|party|province|race|region|religion|school|season|sector|site"
    r"|species|state|status|target|treatment|type|variety|ward)(?: ?(?:id|code|no|nr))?"
)
_COUNTER_NAME = re.compile(r"(?:.* )?(?:t|time|trend|period|year|month|week|day|age|rank)s?")
_DATE_NAME = re.compile(r"(?:.* )?(?:date|datum|datetime|timestamp|dob|born|birthday|birthdate)(?: .*)?|day")
# What each calendar counts, and its numbers for the years 1990 and 2040.
_CALENDARS = (
    ("days since 1900, as spreadsheets count", 32_874, 51_136),
    ("seconds since 1970", 631e6, 2209e6),
    ("milliseconds since 1970", 631e9, 2209e9),
)
_ROWS_COMPARED, _COLUMNS_COMPARED = 2000, 30


def _words(name: str) -> str:
    """`siteID` and `Site_id` both give "site id"."""
    return re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)).strip().lower()


def _is_whole(column: np.ndarray) -> bool:
    return not ((column[:100] % 1).any() or (column % 1).any())


def date_form(name: str, column: np.ndarray) -> str | None:
    """How the numbers would stand for dates, if they seem to."""
    low, high = column.min(), column.max()
    if low < 1000 or _ID_NAME.fullmatch(_words(name)):
        return None
    if 19_000_101 <= low <= high <= 21_001_231 and _is_whole(column):
        months, days = column // 100 % 100, column % 100
        if ((months >= 1) & (months <= 12) & (days >= 1) & (days <= 31)).all():
            return "year, month and day in one number"
    named = _DATE_NAME.fullmatch(_words(name))
    for form, first, last in _CALENDARS:
        if first <= low and high <= last and (named or _is_like_a_calendar(column, (last - first) / 50)):
            return form
    return "days since some fixed day" if named and low > 3000 and high < 60_000 else None


def _is_like_a_calendar(column: np.ndarray, year: float) -> bool:
    """Salaries can have the size of day numbers, but are neither so close together nor so evenly spaced."""
    if len(column) < 5:
        return False
    steps = np.diff(np.unique(column))
    regular = len(steps) >= 9 and steps.max() <= 1.15 * steps.min() and steps.max() < year / 3
    rounded = not (column % 50).any() and year < 1000
    return not rounded and bool(regular or (_is_whole(column) and steps.sum() <= 5 * year))


def label_kind(name: str, values: np.ndarray, j: int) -> str | None:
    """Whether column j of a table's values seems to be an "id", or "codes"."""
    rows = np.flatnonzero(np.isfinite(values[:, j]))
    if not _is_whole(column := values[rows, j]):
        return None
    words, n = _words(name), len(column)
    levels, places = np.unique(column, return_inverse=True)
    span, few = levels[-1] - levels[0] + 1, len(levels) <= min(_MOST_CODES, n / 4)
    if few and _CATEGORY_NAME.fullmatch(words):
        return "codes"
    if _ID_NAME.fullmatch(words):
        return "id"
    if n < 20 or _COUNTER_NAME.fullmatch(words):
        return None
    if len(levels) == n and span <= 1.25 * n:
        return None if 1500 < levels[0] < levels[-1] < 2100 else "id"  # years
    if not (few and levels[0] in (0, 1) and span == len(levels)):
        return None
    some = slice(None, None, 1 + n // _ROWS_COMPARED)
    return "codes" if _has_no_order(places[some], values[rows[some], :_COLUMNS_COMPARED]) else None


def _has_no_order(places: np.ndarray, others: np.ndarray) -> bool:
    """Whether the other columns' means jump about from level to level, and follow no smooth curve."""
    from scipy.special import fdtrc

    seen = np.isfinite(others)
    levels = np.eye(places.max() + 1)[places].T
    sizes, degree = levels @ seen, 1 if len(levels) < 5 else 2
    n, filled = sizes.sum(axis=0), np.count_nonzero(sizes, axis=0)
    with np.errstate(all="ignore"):  # A constant or empty column gives NaN, and is left out below.
        scores = np.where(seen, others, 0)
        scores = scores / np.abs(scores).max(axis=0)
        scores = (scores - scores.sum(axis=0) / n) * seen
        scores = np.nan_to_num(scores / np.sqrt((scores * scores).sum(axis=0)))
    # Sums of squares, as shares of each column's total: between the levels, and along a line or a parabola.
    means = (levels @ scores / np.sqrt(sizes.clip(1))).T
    curves = np.sqrt(sizes).T[:, :, None] * np.vander(np.linspace(-1, 1, len(levels)), degree + 1)
    between = (means**2).sum(axis=1)
    smooth = (np.einsum("cld,cl->cd", np.linalg.qr(curves)[0], means) ** 2).sum(axis=1)
    # With nothing left within the levels, it is the column itself, or one that is computed from it.
    used = (filled > degree + 1) & (n > filled) & (between > 0) & (between < 1 - 1e-9)
    free, rest, rough = (filled - degree - 1)[used], (n - filled)[used], (between - smooth)[used]
    noise = (1 - between[used]) / rest
    significant = (fdtrc(free, rest, rough / free / noise) < 1e-4 / len(used)).any()
    # Each less what chance alone would put there.
    return bool(significant and (rough - free * noise).sum() > (smooth[used] - degree * noise).sum())
