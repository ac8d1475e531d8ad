"""The numbers that a program puts before headings and items, and that its file does not spell out."""

_ROMAN = tuple(
    zip((1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1), "m cm d cd c xc l xl x ix v iv i".split(), strict=True)  # noqa: SIM905
)


def numeral(count: int, style: str) -> str:
    """`style` is the first numeral of its kind: 1, 01, a, A, i or I."""
    if style.lower() not in ("a", "i") or not 0 < count < 4000:
        return f"{count:02}" if style == "01" else str(count)
    text = ""
    if style.lower() == "a":
        text = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    else:
        for value, letters in _ROMAN:
            times, count = divmod(count, value)
            text += letters * times
    return text.upper() if style.isupper() else text


def count_on(counts: dict[int, int], depth: int, start: int) -> int:
    """Counts one more item at this depth, after which the deeper ones start again."""
    counts[depth] = counts.get(depth, start - 1) + 1
    for deeper in [other for other in counts if other > depth]:
        del counts[deeper]
    return counts[depth]
