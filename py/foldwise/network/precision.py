"""The precisions that the graphs come in, and how far each may stray from the CPU's 32-bit answer."""

from foldwise.network.backend import GraphName, Precision

TOLERANCES: dict[Precision, float] = {"fp32": 1e-4, "fp16": 2e-2}
"""For probabilities, and for numbers in standard deviations of the target."""
ONLY_ON_A_GPU = "Only a GPU runs fp16."


def graph_stem(graph: GraphName, precision: Precision) -> str:
    """Name a graph's file, without .onnx."""
    return graph if precision == "fp32" else f"{graph}.{precision}"
