"""Live progress on a terminal, which leaves nothing behind."""

from typing import Self

from rich import progress
from rich.console import Console

from reports import escape


class Progress:
    def __init__(self, console: Console) -> None:
        self._shown = console.is_terminal and not console.is_dumb_terminal
        self._tasks: dict[str, progress.TaskID] = {}
        self._display = progress.Progress(
            progress.SpinnerColumn(),
            progress.TextColumn("{task.description}", markup=False),
            progress.TimeElapsedColumn(),
            console=console,
            transient=True,
            # Results belong on stdout, even while this draws on stderr.
            redirect_stdout=False,
        )

    def __enter__(self) -> Self:
        if self._shown:
            self._display.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._shown:
            self._display.stop()

    def update(self, activity: str, done: bool = False) -> None:
        if done and activity in self._tasks:
            self._display.remove_task(self._tasks.pop(activity))
        elif not done and activity not in self._tasks:
            self._tasks[activity] = self._display.add_task(escape.flat(activity), total=None)
