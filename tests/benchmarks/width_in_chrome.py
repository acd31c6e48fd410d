"""The journey of `scale_in_chrome`, on 500 columns."""

from tests.benchmarks import scale, scale_in_chrome


def run():
    return scale_in_chrome.run(scale.WIDE)
