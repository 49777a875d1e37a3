"""What the service accepts. docs/service.md states the same numbers."""

from dataclasses import dataclass

MOST_TEXTS = 1_000
MOST_LABELS = 2_000


@dataclass(frozen=True)
class Limits:
    """Sizes are in bytes and times in seconds.

    Small and large requests queue apart, so that neither kind can shut the other out.
    """

    headers: int = 64_000
    header_seconds: float = 10
    body: int = 1_000_000
    body_seconds: float = 60
    small_body: int = 4_000
    small_requests: int = 256
    large_requests: int = 64
    large_bytes: int = 8_000_000
    file: int = 25_000_000
    file_unpacked: int = 200_000_000
    file_rows: int = 100_000
    files: int = 8
    file_seconds: float = 1_800
    stop_seconds: int = 25
