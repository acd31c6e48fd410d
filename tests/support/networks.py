import asyncio

import numpy as np

from foldwise.desktop.onnx_backend import OnnxBackend
from foldwise.desktop.weights.store import convert
from foldwise.network.inference import Network, RowOutputs


def load_network(checkpoint, threads=None):
    model = convert(checkpoint, checkpoint.name)
    return Network(model.weights, OnnxBackend(model.folder, threads))


def forward(network, train, labels, test):
    async def run():
        steps = network.predict(train, labels, test)
        return np.vstack([step.outputs async for step in steps if isinstance(step, RowOutputs)])

    return asyncio.run(run())


def predict(learner, fold):
    async def run():
        return [step async for step in learner.predict(fold)][-1]

    return asyncio.run(run())
