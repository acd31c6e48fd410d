"""TabICL on one split of a synthetic table. As a program, it prints its processor time and peak memory."""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from foldwise.desktop.devices import open_network
from foldwise.desktop.weights.store import convert
from foldwise.learners.learner import Fold
from foldwise.learners.tabicl import TabICL
from foldwise.table import Column
from tests.support.networks import predict


def synthetic_fold(training_rows, test_rows, columns):
    values = np.random.default_rng(0).normal(size=(columns, training_rows + test_rows))
    features = [Column(f"x{at}", "number", values=each) for at, each in enumerate(values)]
    train, test = np.split(np.arange(training_rows + test_rows), [training_rows])
    return Fold(features, train, test, (values[0, train] > 0).astype(np.int64), 2)


def in_a_fresh_process(checkpoint, **sizes):
    """Processor seconds without the loading, and the peak of resident bytes. Needs Linux."""
    command = [sys.executable, "-m", __name__, checkpoint, json.dumps(sizes)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def peak_resident_bytes(process="self"):
    # Unlike getrusage's, this peak is not inherited from the parent.
    status = Path(f"/proc/{process}/status").read_text()
    return 1024 * int(status.partition("VmHWM:")[2].split()[0])


def _measure(checkpoint, members, threads=None, **sizes):
    fold = synthetic_fold(**sizes)
    network = open_network(convert(checkpoint, checkpoint.name), threads, "cpu")
    loading, started = network.backend.usage().load_seconds, time.process_time()
    learner = TabICL(network, members, context_rows=len(fold.train), context_columns=len(fold.features))
    predict(learner, fold)
    loading = network.backend.usage().load_seconds - loading
    return time.process_time() - started - loading, peak_resident_bytes()


if __name__ == "__main__":
    print(json.dumps(_measure(Path(sys.argv[1]), **json.loads(sys.argv[2]))))
