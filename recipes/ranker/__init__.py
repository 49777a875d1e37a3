"""The commonsense ranker, whose encoder also carries the heads that tact reads."""
