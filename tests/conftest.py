from deadpan import telemetry  # noqa: F401 - before any test module imports a dependency
