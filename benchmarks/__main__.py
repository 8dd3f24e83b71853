"""Runs every benchmark, or the named ones, each in a process of its own: `python -m benchmarks [NAME...]`."""

import os
import pkgutil
import platform
import subprocess
import sys
from pathlib import Path

import click

FOLDER = Path(__file__).parent
NAMES = [module.name for module in pkgutil.iter_modules([str(FOLDER)]) if not module.name.startswith("_")]


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
def main(names: tuple[str, ...]) -> None:
    """Print the figures of each benchmark. Exits 1 if any of them failed."""
    machine = f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}"
    click.echo(f"{machine}, load average {os.getloadavg()[0]:.1f}")
    # A benchmark fills and empties its site, so it must never be given a real one.
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("DATABASE_URL", "LOOPLAB_"))
    }
    failed = []
    for name in names or NAMES:
        click.secho(f"\n== {name} ==", bold=True)
        if subprocess.call([sys.executable, "-u", "-m", f"benchmarks.{name}"], cwd=FOLDER.parent, env=environment):
            failed.append(name)
    if failed:
        raise click.ClickException(f"Failed: {', '.join(failed)}")


main()
