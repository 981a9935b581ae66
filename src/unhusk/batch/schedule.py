"""Cut the work into tasks, and keep every worker busy with them, whichever of the workers die."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from unhusk.batch.pool import Died, Pool, Worker
from unhusk.batch.tasks import TASK_PAGES, At, Done, Key, Receipt, Stops, Task
from unhusk.errors import UnhuskError
from unhusk.inputs.entries import Mark
from unhusk.inputs.find import Input

_DEATHS_BETWEEN_PAGES, _DEATHS_BETWEEN_TASKS = 5, 100


@dataclass(eq=False)
class Lane:
    """A stretch of an archive that is still to do, cut into tasks as it goes.

    Where the file can be entered at any record, a worker reads its task's pages, says where it stopped, and only then
    extracts, so the next worker starts there at once and each byte is unpacked once. Elsewhere tasks are cut by count,
    and each worker reads past the others' pages.
    """

    archive: tuple[int, Input]
    start: Mark | None
    """None while a worker is finding it."""
    end: Mark | None = None

    def cut(self) -> Task:
        """The next task."""
        assert self.start
        start, stop = self.start, Mark(self.start.passed + TASK_PAGES, None)
        if self.end and self.end.passed <= stop.passed:
            stop = self.end
        self.start = stop if start.offset is None else None
        return Task(archive=self.archive, start=start, stop=stop, is_open=self.start is None)


class Schedule:
    """One pass over the work."""

    def __init__(self, pool: Pool, plan: Iterator[Task | Lane], prepare: Callable[[Task], None]) -> None:
        self._pool, self._plan, self._prepare = pool, plan, prepare
        self._lanes: list[Lane] = []
        self._again: deque[Task] = deque()
        self._busy: dict[Worker, Task | None] = {}
        self._unsaved: dict[Worker, list[Task]] = {}
        self._at: dict[Worker, Key | None] = {}
        self._last_lane: dict[Worker, Lane] = {}
        self._lane_of: dict[Task, Lane] = {}
        self._idle_deaths = 0

    def run(
        self,
        on_done: Callable[[Task, Done], None],
        on_shard: Callable[[list[Task], Receipt], None] = lambda tasks, receipt: None,
    ) -> None:
        """`on_done` gets each task once. `on_shard` gets each finished shard with the tasks that it holds."""
        while self._hand_out():
            worker, message = self._pool.receive()
            task = self._busy.get(worker)
            match message:
                case At(key):
                    self._at[worker] = key
                case Stops(mark) if task:
                    task.stop, task.is_open = mark, False
                    self._advance(self._lane_of[task], mark)
                case Died(status):
                    self._recover(worker, status)
                case Done():
                    del self._busy[worker]
                    if task:
                        self._finish(worker, task, message)
                        if not task.was_done:
                            on_done(task, message)
                        task.was_done = True
                    if message.receipt:
                        on_shard(self._unsaved.pop(worker), message.receipt)

    def _hand_out(self) -> bool:
        """Give every idle worker something to do; False if there is nothing to wait for."""
        idle = deque(worker for worker in self._pool.workers if worker not in self._busy)
        while idle or not self._pool.is_full:
            if (task := self._next_task(idle[0] if idle else None)) is None:
                break
            worker = idle.popleft() if idle else self._pool.start()
            if task in self._lane_of:
                self._last_lane[worker] = self._lane_of[task]
            self._busy[worker] = task
            worker.send(task)
        while self._lanes and not self._pool.is_full:  # let them start up while the first stretch is read
            self._pool.start()
        if not self._lanes:
            for worker in idle:
                if worker in self._unsaved:
                    self._busy[worker] = None
                    worker.send(None)
        return bool(self._busy)

    def _next_task(self, worker: Worker | None) -> Task | None:
        """A worker stays with its own archive, and joins another's only when no fresh work is left."""
        if self._again:
            return self._again.popleft()
        ready = [lane for lane in self._lanes if lane.start]
        own = self._last_lane.get(worker) if worker else None
        work = own if own in ready else next(self._plan, None) or next(iter(ready), None)
        if isinstance(lane := work, Lane):
            if lane not in self._lanes:
                self._lanes.append(lane)
            work = lane.cut()
            self._lane_of[work] = lane
            if lane.start:
                self._advance(lane, lane.start)
        assert not isinstance(work, Lane)
        if work:
            self._prepare(work)
        return work

    def _advance(self, lane: Lane, mark: Mark | None) -> None:
        lane.start = mark
        if lane in self._lanes and (mark is None or (lane.end and mark.passed >= lane.end.passed)):
            self._lanes.remove(lane)

    def _finish(self, worker: Worker, task: Task, done: Done) -> None:
        lane = self._lane_of.pop(task, None)
        if done.is_at_end:
            task.stop = None
            if lane:
                self._advance(lane, None)
        if task.step == "extract":
            self._unsaved.setdefault(worker, []).append(task)

    def _recover(self, worker: Worker, status: int) -> None:
        """The worker's unfinished shard is abandoned, and its tasks are done again."""
        self._again += self._unsaved.pop(worker, [])
        self._last_lane.pop(worker, None)
        if task := self._busy.pop(worker, None):
            task.deaths[self._at.pop(worker, None)] += 1
            self._again.appendleft(task)
        else:
            self._idle_deaths += 1
        if (task and task.deaths[None] >= _DEATHS_BETWEEN_PAGES) or self._idle_deaths >= _DEATHS_BETWEEN_TASKS:
            place = f" in {task.archive[1].name}" if task and task.archive else ""
            raise UnhuskError(f"workers keep dying{place}, the last with status {status}; is memory short?")
