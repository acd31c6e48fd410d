"""The engine without its interface, in a page of a synchronous Playwright."""

import json

import numpy as np

from foldwise.errors import UnavailableError


def synthetic_csv(rows, columns, seed=0):
    """Skewed numbers, and in "y" a class that depends on the first two."""
    values = np.random.default_rng(seed).lognormal(size=(rows, columns + 2))
    labels = values[:, 0] * values[:, 1] * values[:, -1] > 1
    lines = [
        ",".join([*(f"{x:.4f}" for x in row[:columns]), "ny"[int(y)]])
        for row, y in zip(values, labels, strict=True)
    ]
    return "\n".join([",".join([*(f"x{at}" for at in range(columns)), "y"]), *lines])


class Headless:
    def __init__(self, page):
        """`page` has headless.html open."""
        self.page = page

    def call(self, method, **arguments):
        request = [method, json.dumps(arguments)]
        reply = json.loads(self.page.evaluate("request => foldwise.exchange(...request)", request))
        if "error" in reply:
            raise UnavailableError(reply["error"]["message"])
        return reply["result"]

    def read(self, text):
        self.page.set_input_files("input", {"name": "t.csv", "mimeType": "text/csv", "buffer": text.encode()})
        assert "result" in json.loads(self.page.evaluate("foldwise.readChosenFile({})"))

    def ask(self, text, **question):
        self.read(text)
        self.call("prepare", question={"target": "y", **question})

    def start(self, runner="wasm", subset=None, **options):
        place = {"catalog": self.page.evaluate("foldwise.listModels()"), "runner": runner}
        options = {"models": ["tabicl"], "repeats": 1, **options}
        self.call("session.start", job="evaluate", place=place, options=options, subset=subset)

    def advance(self):
        return self.call("session.advance", job="evaluate")

    def extra(self, name):
        return self.call("session.ask", job="evaluate", extra=name)

    def stop(self):
        return self.call("session.finish", job="evaluate")

    def finish(self):
        while self.advance():
            pass
        return self.stop()

    def evaluate(self, runner="wasm", **settings):
        self.start(runner, **settings)
        return self.finish()
