"""The Muon optimiser in float32.

`torch.optim.Muon` orthogonalises in bfloat16, which most CPUs only emulate.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
WEIGHT_DECAY = 0.01


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], lr: float) -> None:
        super().__init__(matrices, {"lr": lr})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for matrix in group["params"]:
                velocity = self.state[matrix].setdefault("velocity", torch.zeros_like(matrix))
                velocity.lerp_(matrix.grad, 1 - MOMENTUM)
                direction = _orthogonalize(matrix.grad.lerp(velocity, MOMENTUM))
                # This scale gives the update the size that AdamW's has, so one rate serves both.
                scale = 0.2 * max(matrix.shape) ** 0.5
                matrix.mul_(1 - group["lr"] * WEIGHT_DECAY).sub_(direction, alpha=group["lr"] * scale)


def _orthogonalize(matrix: Tensor) -> Tensor:
    """Push every singular value towards 1 with five Newton-Schulz steps."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalize(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix
