import multiprocessing
import pickle

import pytest

from deadpan import Detector

TEXTS = ["Oh great, another delay", "The parcel came on Tuesday"]


@pytest.mark.parametrize("model", ["fast", "screened"])
def test_a_pickle_is_small_and_answers_alike(model):
    detector = Detector.load(model)
    detector.threshold = 0.001
    pickled = pickle.dumps(detector)
    assert len(pickled) < 50_000
    assert list(pickle.loads(pickled).detect_many(TEXTS)) == list(detector.detect_many(TEXTS))


def test_a_pool_of_processes_can_use_it():
    detector = Detector.load("fast")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(detector.detect, TEXTS) == list(detector.detect_many(TEXTS))
