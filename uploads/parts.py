"""How a file is cut up on its way to storage."""

LARGEST_PART = 32_000_000
"""A file up to this size goes in one piece."""
PART = 8_000_000


def part_sizes(size: int) -> list[int]:
    if size <= LARGEST_PART:
        return [size]
    return [min(PART, size - start) for start in range(0, size, PART)]
