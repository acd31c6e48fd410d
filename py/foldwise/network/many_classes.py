"""More classes than the network has outputs, handled as upstream does.

The column stage runs once for each digit of the class code, and its cells are averaged. The last
stage runs once for each node of a tree of classes, and chooses among that node's branches.
"""

from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import count

import numpy as np

from foldwise.aliases import Floats, Floats32, Ints
from foldwise.network.backend import Backend, Tensor
from foldwise.network.inference import TEMPERATURE, Network, Scope, group_features, softmax

_LEAST_PROBABILITY = 1e-6


@dataclass(frozen=True)
class _Node:
    branch_of_class: Ints
    """-1 for the classes that are not under this node."""
    row_memory: Mapping[str, Tensor]


@dataclass(frozen=True)
class ManyClassContext:
    network: Network
    column_memories: Sequence[Mapping[str, Tensor]]
    nodes: Sequence[_Node]

    async def predict(self, features: Floats) -> Floats32:
        """Logits (rows, classes). A class's probability is the product of its branches' down the tree."""
        backend, groups = self.network.backend, group_features(features, self.network.config)
        probabilities = np.ones((len(features), len(self.nodes[0].branch_of_class)))
        with Scope(backend) as scope:
            cells = [
                await scope.run("query_columns", {"groups": groups, **memory})
                for memory in self.column_memories
            ]
            rows = await _mixed(backend, [each["cells"] for each in cells])
            for node in self.nodes:
                result = await scope.run("query_context", {"rows": rows, **node.row_memory})
                logits = (await backend.read(result["outputs"]))[0, :, : node.branch_of_class.max() + 1]
                inside = node.branch_of_class >= 0
                probabilities[:, inside] *= softmax(logits.astype(np.float64))[
                    :, node.branch_of_class[inside]
                ]
        return (TEMPERATURE * np.log(probabilities + _LEAST_PROBABILITY)).astype(np.float32)


@asynccontextmanager
async def many_class_context(
    network: Network, features: Floats, labels: Ints
) -> AsyncIterator[ManyClassContext]:
    """As `Network.context`, for class codes that run from 0 without a gap."""
    classes, most = int(labels.max()) + 1, network.config.max_classes
    groups = group_features(features, network.config)
    with Scope(network.backend) as kept:
        memories = [
            await kept.run("encode_columns", {"groups": groups, "labels": network.encode_labels(digit)})
            for digit in _digits(labels, classes, most)
        ]
        with Scope(network.backend) as passing:
            cells = [passing.own({"cells": memory.pop("cells")})["cells"] for memory in memories]
            rows = await _mixed(network.backend, cells)
        nodes = []
        for branch_of_class in _tree(np.arange(classes, dtype=np.int64), classes, most):
            branches = branch_of_class[labels]
            inside = branches >= 0
            inputs = {"rows": rows[:, inside], "labels": network.encode_labels(branches[inside])}
            nodes.append(_Node(branch_of_class, await kept.run("encode_context", inputs)))
        yield ManyClassContext(network, memories, nodes)


async def _mixed(backend: Backend, cells: Sequence[Tensor]) -> Floats32:
    """The row stage on the mean of the digits' cells."""
    mean = np.mean([await backend.read(each) for each in cells], axis=0)
    with Scope(backend) as scope:
        return await backend.read((await scope.run("mix_rows", {"cells": mean}))["rows"])


def _digits(labels: Ints, classes: int, most: int) -> list[Ints]:
    """In the smallest base that needs no more digits than base `most` does."""
    places = next(places for places in count(1) if most**places >= classes)
    base = next(base for base in count(2) if base**places >= classes)
    return [labels // base**place % base for place in range(places)]


def _tree(members: Ints, classes: int, most: int) -> Iterator[Ints]:
    """Each node's branch for every class. Branches are runs of classes, as even as can be."""
    is_leaf = len(members) <= most
    branches = np.array_split(members, len(members) if is_leaf else min(-(-len(members) // most), most))
    branch_of_class = np.full(classes, -1, np.int64)
    for number, branch in enumerate(branches):
        branch_of_class[branch] = number
    yield branch_of_class
    for branch in [] if is_leaf else branches:
        yield from _tree(branch, classes, most)
