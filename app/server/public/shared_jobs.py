"""A public server's jobs. Each posts its status in its player's folder, for any process to read.

A player's jobs run one after another. Different players' run side by side on a thread each, so
the system shares the processor evenly, and nobody waits behind another's long run.
"""

import os
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256

import psutil
from pydantic import TypeAdapter, ValidationError
from werkzeug.exceptions import ServiceUnavailable

from upcard.app.store.database import StoreError
from upcard.app.ui.formats import plural
from upcard.app.web.jobs import Job, JobState, JobStatus, Work, check_room
from upcard.app.web.public.allowances import lab_counter, past_limit
from upcard.app.web.public.hosting import Hosting
from upcard.app.web.public.lanes import Lane, move_to
from upcard.app.web.public.limits import DAY, MINUTE

MOST_AT_ONCE = 40  # players with a job running in one process
MOST_REMEMBERED = 20
POST_SECONDS = 0.2
_SILENT_SECONDS = 5

_submitting = threading.Lock()
_running: set[str] = set()


@dataclass
class _Posted:
    status: JobStatus
    key: str | None
    submitted: float
    posted: float
    process: tuple[int, float]

    @property
    def is_lost(self) -> bool:
        """A process in another container cannot be seen, and a starved one is late to post."""
        is_silent = not self.status.is_finished and time.time() > self.posted + _SILENT_SECONDS
        return is_silent and _process(self.process[0]) != self.process


_POSTED = TypeAdapter(_Posted)


def _process(pid: int) -> tuple[int, float]:
    with suppress(psutil.Error):
        if (process := psutil.Process(pid)).status() != psutil.STATUS_ZOMBIE:
            return pid, process.create_time()
    return pid, 0


class SharedJobs:
    def __init__(self, hosting: Hosting, player: str) -> None:
        self._hosting, self._counter = hosting, lab_counter(player)
        self._folder = hosting.folder / player / "jobs"
        self._allowed = (
            f"each player {plural(hosting.limits.lab_minutes, 'minute')} of Lab work a day"
        )

    def submit(self, title: str, work: Work, key: str | None = None) -> JobStatus:
        key = key and sha256(key.encode(errors="replace")).hexdigest()
        if same := self._admit(key):
            return same
        move_to(Lane.BACKGROUND)
        with _submitting:
            if same := self._admit(key):
                return same
            if len(_running) >= MOST_AT_ONCE:
                raise ServiceUnavailable("The Lab is full just now. Try again in a minute.")
            self._forget_the_oldest()
            job, now = Job(title, work), time.time()
            posted = _Posted(job, key, now, now, _process(os.getpid()))
            self._folder.mkdir(exist_ok=True)
            self._post(posted)
        threading.Thread(target=self._follow, args=[job, posted], name="job", daemon=True).start()
        return job

    def find(self, job_id: str) -> JobStatus | None:
        posted = self._read(job_id) if job_id.isascii() and job_id.isalnum() else None
        if not posted or posted.is_lost:
            return None
        return replace(posted.status, error=self._hosting.for_players(posted.status.error))

    def unfinished(self) -> list[JobStatus]:
        return [posted.status for posted in self._unfinished()]

    def cancel(self, job: JobStatus) -> None:
        (self._folder / f"{job.id}.stop").touch()

    def _admit(self, key: str | None) -> JobStatus | None:
        """Refuse a job past the limits. Returns the one that is already doing it, if any."""
        wanted = [each for each in self._unfinished() if not self._is_cancelled(each.status)]
        if same := next((each for each in wanted if key and each.key == key), None):
            return same.status
        check_room(len(wanted), self._hosting.limits.lab_runs)
        used = self._hosting.work.used(self._counter)
        if used.amount >= MINUTE * self._hosting.limits.lab_minutes:
            raise past_limit(self._allowed, used)
        return None

    def _follow(self, job: Job, posted: _Posted) -> None:
        worker = threading.Thread(target=job.run, args=[1, self._hosting.scheduler], daemon=True)
        seconds = 0.0
        while not job.is_finished:
            with suppress(OSError, StoreError):  # the next turn tries again
                self._check(job, seconds)
                if job.state == JobState.QUEUED and self._is_next(job):
                    job.state = JobState.RUNNING
                    _running.add(job.id)
                    worker.start()
                self._post(posted)
            seconds = self._wait(worker)
        _running.discard(job.id)
        with suppress(StoreError):
            self._hosting.work.add(self._counter, seconds, DAY)
        while self._folder.exists():  # until this is posted, the player's next job waits
            with suppress(OSError):
                self._post(posted)
                return
            time.sleep(POST_SECONDS)

    def _wait(self, worker: threading.Thread) -> float:
        """Returns the job's share of the processor time that went by, or all of a cluster's."""
        if not worker.is_alive():
            time.sleep(POST_SECONDS)
            return 0
        clock, processor = time.monotonic(), time.process_time()
        worker.join(POST_SECONDS)
        elapsed, share = time.monotonic() - clock, (time.process_time() - processor) / len(_running)
        return elapsed if self._hosting.scheduler else min(elapsed, share)

    def _check(self, job: Job, seconds: float) -> None:
        if self._is_cancelled(job) or not self._folder.exists():
            job.cancel()
        used = self._hosting.work.add(self._counter, seconds, DAY)
        if used.amount >= MINUTE * self._hosting.limits.lab_minutes:
            job.cut_short = f"This run was stopped: the server allows {self._allowed}."
            job.cancel()

    def _is_next(self, job: Job) -> bool:
        return [each.id for each in self.unfinished()[:1]] == [job.id]

    def _is_cancelled(self, job: JobStatus) -> bool:
        return (self._folder / f"{job.id}.stop").exists()

    def _post(self, posted: _Posted) -> None:
        posted.posted = time.time()
        draft = self._folder / f"{posted.status.id}.draft"
        draft.write_bytes(_POSTED.dump_json(posted))
        draft.replace(draft.with_suffix(".json"))

    def _read(self, job_id: str) -> _Posted | None:
        with suppress(OSError, ValidationError):
            return _POSTED.validate_json((self._folder / f"{job_id}.json").read_bytes())
        return None

    def _all(self) -> list[_Posted]:
        """The oldest first."""
        found = (self._read(path.stem) for path in self._folder.glob("*.json"))
        return sorted(filter(None, found), key=lambda posted: posted.submitted)

    def _unfinished(self) -> list[_Posted]:
        return [each for each in self._all() if not (each.status.is_finished or each.is_lost)]

    def _forget_the_oldest(self) -> None:
        over = [each for each in self._all() if each.status.is_finished or each.is_lost]
        for posted in over[:-MOST_REMEMBERED]:
            for path in self._folder.glob(f"{posted.status.id}.*"):
                path.unlink(missing_ok=True)
