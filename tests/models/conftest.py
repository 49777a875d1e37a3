from tests.tiny_kit import tiny  # noqa: F401
