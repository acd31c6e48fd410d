"""Labels as the network sees them, for any number of classes.

Classes beyond the network's outputs are handled as upstream does. The column stage runs once for each
digit of the class code, and its cells are averaged. The last stage runs once for each node of a tree of
classes, and chooses among that node's branches. Other labels are one digit and one node.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from foldwise.aliases import Floats, Floats32, Ints
from foldwise.network.config import Config

TEMPERATURE = 0.9
_LEAST_PROBABILITY = 1e-6


@dataclass(frozen=True)
class Node:
    rows: range
    """Its training rows, in the labelling's order."""
    labels: Floats32


@dataclass(frozen=True)
class Labelling:
    order: Ints | slice
    """Of the training rows. It makes each node's rows a run."""
    digits: Sequence[Floats32]
    nodes: Sequence[Node]
    branches: Sequence[Ints] = ()
    """Each node's branch for every class, and -1 for the classes that are not under it."""

    @classmethod
    def of(cls, labels: Floats | Ints, config: Config) -> "Labelling":
        """Label the rows by standardised values, or by class codes that run from 0 without a gap."""
        classes, most = int(labels.max()) + 1, config.max_classes
        if config.kind == "regressor" or classes <= most:
            encoded = _encoded(labels, config)
            return cls(slice(None), [encoded], [Node(range(len(labels)), encoded)])
        order = np.argsort(labels, kind="stable").astype(np.int64)
        codes = labels[order].astype(np.int64)
        branches, nodes = list(_tree(np.arange(classes, dtype=np.int64), classes, most)), []
        for branch_of_class in branches:
            inside = np.flatnonzero(branch_of_class[codes] >= 0)
            rows = range(inside[0], inside[-1] + 1)
            nodes.append(Node(rows, _encoded(branch_of_class[codes[inside]], config)))
        return cls(
            order, [_encoded(digit, config) for digit in _digits(codes, classes, most)], nodes, branches
        )

    def combine(self, outputs: Sequence[Floats32]) -> Floats32:
        """Join the nodes' outputs. A class's probability is the product of its branches' down the tree."""
        if not self.branches:
            return outputs[0]
        probabilities = np.ones((len(outputs[0]), len(self.branches[0])))
        for logits, branch_of_class in zip(outputs, self.branches, strict=True):
            inside = branch_of_class >= 0
            of_branches = softmax(logits[:, : branch_of_class.max() + 1].astype(np.float64))
            probabilities[:, inside] *= of_branches[:, branch_of_class[inside]]
        return (TEMPERATURE * np.log(probabilities + _LEAST_PROBABILITY)).astype(np.float32)


def levels_of(classes: int, most: int) -> int:
    """The digits of a class code, and the depth of the tree."""
    return next(levels for levels in count(1) if most**levels >= classes)


def softmax(logits: Floats) -> Floats:
    """Turn logits into probabilities, at upstream's temperature."""
    odds = np.exp((logits - logits.max(axis=1, keepdims=True)) / TEMPERATURE)
    probabilities: Floats = odds / odds.sum(axis=1, keepdims=True)
    return probabilities


def _encoded(labels: Floats | Ints, config: Config) -> Floats32:
    """A value or a one-hot class, and a 1 that says that the row has a label."""
    columns = labels if config.kind == "regressor" else np.eye(config.max_classes)[labels.astype(np.intp)]
    return np.column_stack([columns, np.ones(len(labels))]).astype(np.float32)


def _digits(labels: Ints, classes: int, most: int) -> list[Ints]:
    """Write the classes in the smallest base that needs no more digits than base `most` does."""
    places = levels_of(classes, most)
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
