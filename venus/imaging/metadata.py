from datetime import datetime

from venus.record import Record


class Metadata(Record):
    make: str | None = None
    model: str | None = None
    lens: str | None = None
    iso: int | None = None
    f_number: float | None = None
    exposure_time_s: float | None = None
    focal_length_mm: float | None = None
    capture_time: datetime | None = None
    has_gps: bool = False
