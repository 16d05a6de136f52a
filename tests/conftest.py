import pytest
from sklearn.datasets import load_digits
from threadpoolctl import threadpool_limits

from softmax_course import digit_recognizer

threadpool_limits(1)  # the tests run side by side


@pytest.fixture(scope="session")
def recognizer():
    return digit_recognizer().fit(*load_digits(return_X_y=True))
