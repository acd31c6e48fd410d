"""Hatchling runs this. It builds the app into the wheel, or else leaves a note of why it could not."""

import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Hatchling loads this file by its path.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tooling import environment, site
from tooling.files import named_files
from tooling.shell import CACHE, BuildError, find_node


class BundleTheApp(BuildHookInterface):  # type: ignore[type-arg]
    def dependencies(self) -> list[str]:
        """Foldwise itself converts the app's models, and pip fetches Pyodide's wheels."""
        try:
            find_node()
        except BuildError:
            return []
        return ["pip", *self.metadata.core.dependencies]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install finds the checkout's own app.
        if version != "editable":
            for name, path in self._files().items():
                build_data["force_include"][str(path)] = f"foldwise/bundled/{name}"

    def _files(self) -> dict[str, Path]:
        python = Path(sys.executable)
        try:
            environment.install_runtimes(python)
            site.build(python)
        except BuildError as error:
            self.app.display_warning(f"Foldwise will have no app and no report.html. {error}")
            # pip hides that warning, so `foldwise.desktop.bundled` repeats it when the app is missed.
            note = CACHE / "why-no-app.txt"
            note.parent.mkdir(exist_ok=True)
            note.write_text(str(error), "utf-8")
            return {note.name: note}
        return {f"dist/app/{name}": path for name, path in named_files(site.SITE).items()}
