"""Measures a running child from outside."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from checker.sandbox import policy

_TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")


class Usage(NamedTuple):
    asleep: bool = True
    cpu_seconds: float = 0
    threads: int = 1


def process_usage(pid: int) -> Usage:
    process = Path(f"/proc/{pid}")
    try:
        fields = _stat(process)
        threads = int(fields[17])
        few_threads = 1 < threads <= policy.THREADS
        states = [_stat(task)[0] for task in (process / "task").iterdir()] if few_threads else fields[:1]
    except OSError:  # it has just ended, or this is macOS
        return Usage()
    return Usage({b"R", b"D"}.isdisjoint(states), (int(fields[11]) + int(fields[12])) / _TICKS_PER_SECOND, threads)


def _stat(task: Path) -> list[bytes]:
    return (task / "stat").read_bytes().rpartition(b")")[2].split()


def scratch_is_overfull(pid: int, scratch: Path) -> bool:
    with suppress(OSError):
        if Path(f"/proc/{pid}/maps").read_bytes().count(bytes(scratch)) > policy.SCRATCH_MAPPINGS:
            return True
    return _holds_too_much(scratch)


def _holds_too_much(scratch: Path) -> bool:
    """Opens no file and follows no link (nor can a child make one), and stops counting at the limit."""
    size = entries = 0
    folders = [str(scratch)]
    while folders:
        try:
            with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as listing:
                for entry in listing:
                    entries += 1
                    with suppress(FileNotFoundError):
                        size += entry.stat(follow_symlinks=False).st_size
                    if size > policy.SCRATCH_BYTES or entries > policy.SCRATCH_ENTRIES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except OSError:  # nested too deeply to be measured
            return True
    return False
