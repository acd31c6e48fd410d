"""Check a GPU before trusting its vectors, as `network.known_answer` does for TabICL."""

import numpy as np

from foldwise.network.known_answer import require_within
from foldwise.network.sentences.encoder import SentenceEncoder

_QUESTION = "Does this device give the right answer?"
# How each text's vector starts on a processor. Kernels differ for a few tokens, and for more than a tile.
_ANSWERS = {
    "": [-0.109252, 0.0525, -0.002003, -0.013376],
    _QUESTION: [0.003123, 0.051092, 0.005087, -0.036217],
    " ".join([_QUESTION] * 12): [-0.037164, -0.010725, -0.030997, -0.025346],
}


async def require_known_vectors(encoder: SentenceEncoder, device: str) -> None:
    with np.errstate(all="ignore"):
        vectors = await encoder.vectors(list(_ANSWERS))
    errors = np.abs(vectors[:, :4] - np.array(list(_ANSWERS.values())))
    require_within(float(np.nan_to_num(errors, nan=np.inf, posinf=np.inf).max()), device)
