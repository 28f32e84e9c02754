"""Counts line ends without NumPy, whose import takes longer than analyzing a small log."""

import stringzilla

_SAMPLED_BYTES = 512
_SHORT_LINE_BYTES = 26


def count_newlines(data: bytes, start: int, end: int) -> int:
    """StringZilla's time goes by the line and that of `bytes` by the byte, so each gets the text that suits it."""
    sample_end = min(start + _SAMPLED_BYTES, end)
    sampled = data.count(b"\n", start, sample_end)
    if sampled * _SHORT_LINE_BYTES > _SAMPLED_BYTES or sample_end == end:
        return sampled + data.count(b"\n", sample_end, end)
    return sampled + int(stringzilla.count(data, b"\n", sample_end, end))
