"""What `/metrics` counts. No label holds anything that a client chose."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_VERB_ROUTES = ("/v1/detect", "/v1/reply", "/v1/infer")


class Metrics:
    """One service's counters, with the process's memory and processor time."""

    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.texts = Counter("deadpan_texts", "Texts answered.", ["verb"], registry=registry)
        self.in_flight = Gauge(
            "deadpan_requests_in_flight", "Requests waiting or being worked on.", registry=registry
        )
        self._requests = Counter(
            "deadpan_requests", "Requests answered.", ["route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "deadpan_request_seconds", "Time to answer.", ["route"], registry=registry
        )

    def answered(self, path: str, status: int, seconds: float) -> None:
        """Count one request."""
        route = path if path in _VERB_ROUTES else "other"
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)
