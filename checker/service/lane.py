"""A fixed number of places, for which clients take turns."""

import asyncio
from collections import deque
from dataclasses import dataclass, field


@dataclass(eq=False)
class Job:
    client: str = ""
    lane: "Lane | None" = None
    """Where it is waiting or running."""
    admitted: asyncio.Event = field(default_factory=asyncio.Event)


class Lane:
    def __init__(self, places: int) -> None:
        self._places = places
        self.running: set[Job] = set()
        self._lines: dict[str, deque[Job]] = {}
        """Each client's waiting jobs, with the client whose turn is next first."""

    def join(self, job: Job) -> None:
        """Move the job here, from the lane that it is in. `job.admitted` is set once it has a place."""
        if job.lane:
            job.lane.leave(job)
        job.lane = self
        job.admitted.clear()
        self._lines.setdefault(job.client, deque()).append(job)
        self._admit()

    def leave(self, job: Job) -> None:
        job.lane = None
        if job in self.running:
            self.running.remove(job)
            self._admit()
        else:
            self._lines[job.client].remove(job)
            if not self._lines[job.client]:
                del self._lines[job.client]

    def waiting(self, client: str | None = None) -> int:
        return sum(map(len, self._lines.values())) if client is None else len(self._lines.get(client, ()))

    def position(self, job: Job) -> int:
        """0 if it is running, else its place in the order of admission."""
        if job in self.running:
            return 0
        turns = self._lines[job.client].index(job) + 1
        position = 0
        for client, line in self._lines.items():
            position += min(len(line), turns)
            turns -= client == job.client  # those behind it get one turn fewer
        return position

    def _admit(self) -> None:
        while self._lines and len(self.running) < self._places:
            line = self._lines.pop(next(iter(self._lines)))
            job = line.popleft()
            if line:
                self._lines[job.client] = line
            self.running.add(job)
            job.admitted.set()
