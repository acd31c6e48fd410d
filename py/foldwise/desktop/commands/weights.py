"""`foldwise weights`: list, fetch and verify the model's checkpoints."""

import typer

from foldwise.aliases import Json
from foldwise.desktop.blocking import run_blocking
from foldwise.desktop.cli import EXIT_CHECK_FAILED
from foldwise.desktop.terminal import JsonFlag, print_json, print_table, say, warn
from foldwise.desktop.weights.choice import KINDS, choose_models, compact_checkpoint
from foldwise.desktop.weights.store import cache_folder, file_digest


def list_weights() -> Json:
    """The official and the compact checkpoints, and where each is. This never uses the network."""
    from foldwise.desktop.weights import hub, official

    entries = []
    for kind, release in official.RELEASES.items():
        path = hub.cached(release)
        entries.append(("official", kind, release.size, release.sha256, str(path) if path else None))
    for kind in KINDS:
        path = compact_checkpoint(kind)
        entries.append(("compact", kind, path.stat().st_size, file_digest(path), str(path)))
    fields = ("name", "kind", "bytes", "sha256", "path")
    return {
        "weights": [dict(zip(fields, entry, strict=True)) for entry in entries],
        "cache": str(cache_folder()),
    }


def fetch_weights() -> Json:
    """Download, check and convert the official checkpoints, unless that is done."""
    choose_models("official", KINDS, warn)
    return list_weights()


def verify_weights() -> Json:
    """Fetch the official checkpoints, and compare their answers with the published ones."""
    from foldwise.desktop.weights.verification import verify

    models = choose_models("official", KINDS, warn)
    checks = {model.weights.config.kind: run_blocking(verify(model)) for model in models}
    return {"passed": all(check["passed"] for each in checks.values() for check in each), "checks": checks}


def list_command(as_json: JsonFlag = False) -> None:
    """Show which weights are on this machine."""
    (print_json if as_json else _print_list)(list_weights())


def fetch_command(as_json: JsonFlag = False) -> None:
    """Download the official weights now, for use offline."""
    (print_json if as_json else _print_list)(fetch_weights())


def verify_command(as_json: JsonFlag = False) -> None:
    """Check that the official weights give their published answers. Exits 1 if they do not."""
    report = verify_weights()
    (print_json if as_json else _print_checks)(report)
    raise typer.Exit(0 if report["passed"] else EXIT_CHECK_FAILED)


def _print_list(listing: Json) -> None:
    for entry in listing["weights"]:
        place = entry["path"] or "not downloaded; run `foldwise weights fetch`"
        say(f"{entry['name']:9} {entry['kind']:11} {entry['bytes'] / 1e6:6.1f} MB  {place}", wrap=False)
    say(f"Converted models are kept in {listing['cache']}")


def _print_checks(report: Json) -> None:
    rows = (
        [
            kind,
            check["name"],
            f"{check['expected']:.4f}",
            "undefined" if check["measured"] is None else f"{check['measured']:.4f}",
            "ok" if check["passed"] else "DIFFERS",
        ]
        for kind, checks in report["checks"].items()
        for check in checks
    )
    print_table(["model", "answer", "published", "measured", ""], rows, text_columns=2)
    say(f"\nThe official weights {'give' if report['passed'] else 'do not give'} the published answers.")


commands = {"list": list_command, "fetch": fetch_command, "verify": verify_command}
