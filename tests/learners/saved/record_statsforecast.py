"""Write statsforecast.json: synthetic series, and what statsforecast 2.1 makes of them.

statsforecast needs an older pandas than the tests have, so run this in an environment of its own.
"""

import json
from pathlib import Path

import numpy as np
from statsforecast.ets import ets_f
from statsforecast.models import TSB, AutoETS, RandomWalkWithDrift, Theta

random, time = np.random.RandomState(0), np.arange(72)
wave, noise = np.sin(time * np.pi / 6) + (time % 12 == 11), random.normal(size=(5, 72))
SERIES = {
    "level": (1, 50 + noise[0].cumsum() / 2 + noise[1]),
    "trend": (1, 50 + time + noise[2].cumsum()),
    "added season": (12, time / 2 - 20 + 8 * wave + noise[3]),
    "multiplied season": (12, (100 + 3 * time) * (1 + wave / 4 + noise[4] / 50)),
    "rare counts": (1, random.poisson(3, 72) * (random.rand(72) < 0.3)),
}
RECURSIONS = {"trend": "AAN", "added season": "AAA", "multiplied season": "MAM"}

recorded = {}
for name, (season, values) in SERIES.items():
    values = values.round(2).astype(float)
    # Left to choose, it reads a trend into the wandering level.
    ets = AutoETS(season, "ZNN" if name == "level" else "ZZZ")
    models = {"ets": ets, "theta": Theta(season), "drift": RandomWalkWithDrift()}
    models = {"intermittent": TSB(0.05, 0.05)} if name == "rare counts" else models
    forecasts = {method: model.forecast(values, 12)["mean"].tolist() for method, model in models.items()}
    recorded[name] = {"season": season, "values": values.tolist(), "forecasts": forecasts}
    if name in RECURSIONS:
        fit = ets_f(values, season, RECURSIONS[name], damped=True, alpha=0.4, beta=0.1, gamma=0.2, phi=0.9)
        first, last = fit["states"][[0, -1], : 2 + season * (season > 1)].tolist()
        recorded[name]["recursion"] = {
            "rates": np.nan_to_num(fit["par"][:4]).tolist(),
            "first": first,
            "last": last,
        }
Path(__file__).with_name("statsforecast.json").write_text(json.dumps(recorded) + "\n")
