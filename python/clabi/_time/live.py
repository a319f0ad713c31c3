"""Tracing through a simulation while it runs."""

import threading
import weakref
from typing import Any, NamedTuple, Unpack

from .. import _arguments as check
from .. import _core
from .._devices import Device, choose, core_devices
from .._errors import quietly, refusal
from .._field import FieldLike, VectorField, as_field
from .._lines import Streamlines
from .._messages import tell
from .._options import AllOptions, FieldOptions, TraceOptions, for_tracing, given, only
from .._seeds import SeedsLike, pathline_seeds, world_seeds
from .clock import Clock, Time, clock_of_times
from .releases import for_pathlines
from .snapshots import Snapshot, later_field

_NOT_LIVE = ("evenly_spaced", "pathlines")


class _Started(NamedTuple):
    native: _core.LiveTrace
    first: VectorField
    clock: Clock
    options: dict[str, Any]


class LiveTrace:
    """Traces pathlines or streaklines forward through a simulation while that runs.

    It takes the keywords of `trace`, and gives the lines of a `Series` of the same snapshots.
    `release_every` and `streaklines` need a `max_time` or an `end_time` here. The trace has a
    thread of its own, on which the hooks run, and is cancelled if you drop it.
    """

    def __init__(
        self,
        seeds: SeedsLike | None = None,
        *,
        device: Device | str | int | None = None,
        **options: Unpack[AllOptions],
    ) -> None:
        known = [name for name in AllOptions.__annotations__ if name not in _NOT_LIVE]
        check.check_keywords(options, ["seeds", "device", *known], "a LiveTrace")
        self._seeds = seeds
        self._device = choose(device)[0]
        self._of_field = given(only(options, FieldOptions))
        self._of_trace = for_pathlines(seeds, only(options, TraceOptions))
        self._started: _Started | None = None
        self._lock = threading.Lock()

    def _start(self, time: Time, first: VectorField) -> _Started:
        """The first snapshot says what the seeds, the dates and the durations mean."""
        clock, _ = clock_of_times("time", time, first._native)
        options = for_tracing(self._of_trace, first._space, clock)
        seeds = pathline_seeds(first, options) if self._seeds is None else self._seeds
        limit = self._of_field.get("memory_limit")
        native = _core.LiveTrace(
            core_devices()[self._device.index],
            world_seeds(seeds, first._space),
            options,
            None if limit is None else check.whole("memory_limit", limit),
        )
        # The trace's thread must end before Python does.
        weakref.finalize(self, native.cancel)
        return _Started(native, first, clock, options)

    def push(self, time: Time, *snapshot: FieldLike) -> None:
        """Takes the next snapshot: a `VectorField`, or what makes one, such as `u, v`.

        The values are copied, so they may change at once. It waits only if the trace has fallen
        behind, and raises the trace's error if that has failed.
        """
        source: Any = snapshot[0] if len(snapshot) == 1 else snapshot
        core_devices()  # It refuses a forked process.
        with self._lock:
            if self._started is None:
                field = as_field(source, self._of_field)
                self._started = self._start(time, field)
            else:
                with quietly():
                    field = later_field(Snapshot(source, self._of_field), self._started.first)
            self._started.native.push(self._started.clock.pushed(time), field._native)

    def finish(self) -> Streamlines:
        """Ends the series, and gives the lines."""
        with self._lock:
            if self._started is None:
                raise refusal("invalid_times", "no snapshot was pushed, and lines need two")
            native, messages = self._started.native.finish()
        tell(messages)
        return Streamlines(native, self._started.first._space, self._started.options)
