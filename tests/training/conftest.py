from tests.tiny import encoder, glove, offline  # noqa: F401 - fixtures
