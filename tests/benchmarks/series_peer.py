"""statsforecast's forecasts of a CSV of series, as JSON. It needs an older pandas, so it has its own Python.

python series_peer.py FILE SEASON HORIZON CORES
"""

import json
import sys
import time

import pandas as pd
from statsforecast import StatsForecast
from statsforecast.models import AutoETS, AutoTheta

if __name__ == "__main__":
    season, horizon, cores = map(int, sys.argv[2:])
    table = pd.read_csv(sys.argv[1])
    table = pd.DataFrame(
        {"unique_id": table.series, "ds": table.groupby("series").cumcount(), "y": table.value}
    )
    started = time.perf_counter()
    models = [AutoETS(season_length=season), AutoTheta(season_length=season)]
    made = StatsForecast(models, freq=1, n_jobs=cores).forecast(df=table, h=horizon)
    seconds = time.perf_counter() - started
    by_series = {
        name: {"ets": list(own.AutoETS), "theta": list(own.AutoTheta)}
        for name, own in made.groupby("unique_id")
    }
    print(json.dumps({"seconds": seconds, "forecasts": by_series}))
