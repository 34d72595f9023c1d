"""Long work, one job at a time, on a thread of its own so that pages stay quick."""

import logging
import secrets
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import tzinfo
from enum import StrEnum

from flask import current_app

from upcard.app.store.database import StoreError, patiently
from upcard.app.ui.clock import player_zone
from upcard.app.web.errors import OWN_FAULT
from upcard.engine.common.blocks import CancelledError, Progress, Runner
from upcard.engine.errors import InputError

MAX_UNFINISHED = 8
MAX_REMEMBERED = 100

log = logging.getLogger(__name__)


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    CANCELLED = "cancelled"
    FAILED = "failed"


@dataclass
class Job:
    """`work` passes its runner on to the engine, and returns the address of its result's page."""

    title: str
    work: Callable[[Runner], str]
    key: str | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    state: JobState = JobState.QUEUED
    progress: Progress | None = None
    address: str = ""
    error: str = ""
    stop: threading.Event = field(default_factory=threading.Event)
    zone: tzinfo | None = field(default_factory=player_zone.get)

    @property
    def is_finished(self) -> bool:
        return self.state not in (JobState.QUEUED, JobState.RUNNING)

    def run(self) -> None:
        player_zone.set(self.zone)
        try:
            with patiently():
                self.address = self.work(Runner(on_progress=self._note, cancel=self.stop))
            self.state = JobState.DONE
        except CancelledError:
            self.state = JobState.CANCELLED
        except (InputError, StoreError) as error:
            self.error, self.state = str(error), JobState.FAILED
        except Exception:
            if threading.main_thread().is_alive():  # else Upcard is closing, and took the threads
                log.exception("A background job failed")
            self.error = OWN_FAULT
            self.state = JobState.FAILED

    def _note(self, progress: Progress) -> None:
        self.progress = progress


class JobQueue:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._jobs: deque[Job] = deque()
        self._working = False

    def submit(self, title: str, work: Callable[[Runner], str], key: str | None = None) -> Job:
        """An unfinished job with the same `key` is returned instead of a second one."""
        job = Job(title, work, key)
        with self._lock:
            unfinished = [other for other in self._jobs if not other.is_finished]
            for other in unfinished:
                if key and other.key == key and not other.stop.is_set():
                    return other
            if len(unfinished) >= MAX_UNFINISHED:
                raise InputError(
                    f"{MAX_UNFINISHED} runs are already waiting. Let one finish, or cancel one."
                )
            if len(self._jobs) >= MAX_REMEMBERED:
                self._jobs.remove(next(other for other in self._jobs if other.is_finished))
            self._jobs.append(job)
            if not self._working:
                self._working = True
                threading.Thread(target=self._work, name="jobs", daemon=True).start()
        return job

    def find(self, job_id: str) -> Job | None:
        with self._lock:
            return next((job for job in self._jobs if job.id == job_id), None)

    def unfinished(self) -> list[Job]:
        with self._lock:
            return [job for job in self._jobs if not job.is_finished]

    def cancel(self, job: Job) -> None:
        """A running job stops at its next block, and keeps what it has."""
        with self._lock:
            job.stop.set()
            if job.state == JobState.QUEUED:
                job.state = JobState.CANCELLED

    def _work(self) -> None:
        while job := self._claim():
            job.run()

    def _claim(self) -> Job | None:
        with self._lock:
            job = next((job for job in self._jobs if job.state == JobState.QUEUED), None)
            if job:
                job.state = JobState.RUNNING
            self._working = job is not None
            return job


def job_queue() -> JobQueue:
    """The running app's queue."""
    queue: JobQueue = current_app.extensions.setdefault("jobs", JobQueue())
    return queue
