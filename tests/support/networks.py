import asyncio

import numpy as np

from foldwise.desktop.onnx_backend import OnnxBackend
from foldwise.desktop.weights.store import convert
from foldwise.network.inference import Network, RowOutputs
from foldwise.steps import outcome


def load_network(checkpoint, threads=None):
    model = convert(checkpoint, checkpoint.name)
    return Network(model.weights, OnnxBackend(model.folder, threads))


def forward(network, train, labels, test):
    async def run():
        steps = network.predict(train, labels, test)
        return np.vstack([step.outputs async for step in steps if isinstance(step, RowOutputs)])

    return asyncio.run(run())


def predict(learner, fold):
    return asyncio.run(outcome(learner.fit(fold))).prediction
