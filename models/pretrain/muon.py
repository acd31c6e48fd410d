"""The Muon optimiser in float32.

`torch.optim.Muon` orthogonalises in bfloat16, which most CPUs only emulate.
"""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
WEIGHT_DECAY = 0.03


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], lr: float) -> None:
        # Matrices of one shape are orthogonalised as a batch.
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        super().__init__([{"params": group} for group in by_shape.values()], {"lr": lr})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            matrices = group["params"]
            gradients = torch.stack([matrix.grad for matrix in matrices])
            velocity = self.state[matrices[0]].setdefault("velocity", torch.zeros_like(gradients))
            velocity.lerp_(gradients, 1 - MOMENTUM)
            directions = _orthogonalize(gradients.lerp(velocity, MOMENTUM))
            # This scale gives the update the size that AdamW's has, so one rate serves both.
            scale = 0.2 * max(gradients.shape[1:]) ** 0.5
            for matrix, direction in zip(matrices, directions, strict=True):
                matrix.mul_(1 - group["lr"] * WEIGHT_DECAY).sub_(direction, alpha=group["lr"] * scale)


def _orthogonalize(matrices: Tensor) -> Tensor:
    """Push every singular value towards 1 with five Newton-Schulz steps."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalize(matrices.mT).mT
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(5):
        gram = matrices @ matrices.mT
        matrices = matrices.baddbmm(
            gram.baddbmm(gram, gram, beta=-4.775, alpha=2.0315), matrices, beta=3.4445
        )
    return matrices
