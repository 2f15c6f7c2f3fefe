"""Ask a model for one typed answer, serving its lookups and repairing its mistakes, within fixed bounds."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeVar

import structlog
from pydantic import BaseModel, ValidationError

from agents.calls.allocator import Allocation, Allocator
from agents.calls.budget import BudgetExhausted
from agents.calls.caller import Caller, CallPurpose, CallRequest
from agents.calls.journal import answer_key
from agents.tools import Toolbox
from integrations.models.answers import Unreadable, read_object
from integrations.models.conversation import Reply, Request, RequestRejected, Turn
from review.errors import TercetError

MAX_TURNS = 6
MAX_LOOKUP_TURNS = 4
MAX_REPAIRS = 2
MAX_REFUSAL_LENGTH = 300
ANSWER_NOW = "No lookups remain. Answer now."
WITHHELD = "Not shown: the budget cannot pay for it."

Form = TypeVar("Form", bound=BaseModel)
Validator = Callable[[Form], Awaitable[str | None]]
"""Says what is wrong with a well-formed answer, if anything."""


class NoAnswer(TercetError):
    """The model gave nothing usable. This is a failure, never "no findings"."""


class _Refused(Exception):
    """The model refused. Asking again in the same conversation only brings more refusals."""


@dataclass(frozen=True)
class Answered(Generic[Form]):
    answer: Form
    call: str


class Query(Generic[Form]):
    """One question to a model, through as many turns as it takes.

    `validate` may find fault with a well-formed answer. The model then gets one more try, and
    its last well-formed answer is returned either way, for the asker to make of it what it can.

    Replies are cached by the lookups that came before them. Repairs, and being told to answer for lack of
    money, are no part of the key, so a rerun goes straight to the same answer whatever it has to spend.
    """

    def __init__(
        self,
        request: Request,
        form: type[Form],
        toolbox: Toolbox | None,
        validate: Validator[Form] | None = None,
    ) -> None:
        self._request = replace(request, tools=toolbox.tools if toolbox else ())
        self._form, self._toolbox, self._validate = form, toolbox, validate
        self._turns: list[Turn] = []
        self._lookups: list[Turn] = []
        self._may_look_up = toolbox is not None
        self._last_task: str | None = None
        """The task as it was sent, if no lookups could be paid for from the start."""
        self._fault: str | None = None
        self._best: Answered[Form] | None = None

    async def ask(self, caller: Caller, purpose: CallPurpose) -> Answered[Form]:
        try:
            async with caller.allocator.open(purpose, self._request) as allocation:
                while len(self._turns) < MAX_TURNS and len(self._turns) - len(self._lookups) <= MAX_REPAIRS:
                    if await self._take_turn(caller, allocation):
                        break
            failure = f"the model gave no usable answer ({self._fault})"
            if self._fault and self._was_denied_lookups:
                failure = caller.budget.exhausted
        except (BudgetExhausted, RequestRejected, _Refused) as error:
            failure = str(error)
        if self._best is None:
            raise NoAnswer(failure)
        return self._best

    async def _take_turn(self, caller: Caller, allocation: Allocation) -> bool:
        self._fault, purpose = None, allocation.purpose
        caller.allocator.update(allocation, self._conversation)
        key = answer_key(self._asked(self._lookups))
        asking = CallRequest(self._conversation, purpose, key, partial(self._usable, caller.allocator, allocation))
        if not (outcome := await caller.replay(asking)):
            await self._afford_turn(caller.allocator, allocation)
            outcome = await caller.call(replace(asking, request=self._conversation))
        reply, call = outcome
        if reply.stop == "refused":
            why = " ".join(reply.refusal.split())[:MAX_REFUSAL_LENGTH].rstrip(".")
            structlog.get_logger().warning("the model refused", role=purpose.role, cause=why or None)
            raise _Refused(f"the model refused ({why})" if why else "the model refused")
        if self._wants_lookups(reply):
            await self._look_up(reply)
            return False
        try:
            self._best = Answered(self._parse(reply), call.id)
        except NoAnswer as error:
            self._fault = str(error)
        if self._fault:
            self._may_look_up &= not reply.tool_calls or len(self._lookups) < MAX_LOOKUP_TURNS
            refusals = ("Not run.",) * len(reply.tool_calls)
            self._turns.append(Turn(reply, refusals, f"Answer again, in full, as JSON. The fault: {self._fault}"))
        return self._fault is None

    def _asked(self, turns: list[Turn]) -> Request:
        return replace(self._request, turns=tuple(turns))

    @property
    def _conversation(self) -> Request:
        """The request to send next.

        Tools are banned only once lookups have ended, since a ban voids the provider's cache.
        """
        request = self._asked(self._turns)
        if self._may_look_up or not request.tools:
            return request
        return replace(request, must_answer=True, task=self._last_task or request.task)

    @property
    def _was_denied_lookups(self) -> bool:
        """Whether it ended asking for lookups that only money ruled out. Some servers ignore the ban."""
        ended_early = self._conversation.must_answer and len(self._lookups) < MAX_LOOKUP_TURNS
        return ended_early and any(turn.reply.tool_calls for turn in self._turns[-1:])

    async def _afford_turn(self, allocator: Allocator, allocation: Allocation) -> None:
        """Waits for the money for one more turn. If only an answer can be paid for, it ends the lookups."""
        if self._may_look_up:
            if await allocator.allows_lookups(allocation):
                return
            self._end_lookups()
            while allocator.is_overdrawn(allocation) and self._withhold_a_result():
                allocator.update(allocation, self._conversation)
        await allocator.wait_to_answer(allocation)

    def _end_lookups(self) -> None:
        self._may_look_up = False
        if not self._turns:
            self._last_task = f"{self._request.task}\n\n{ANSWER_NOW}"
        elif (last := self._turns[-1]).text != ANSWER_NOW:
            self._turns[-1] = replace(last, text=f"{last.text}\n\n{ANSWER_NOW}".lstrip())

    def _withhold_a_result(self) -> bool:
        """Takes out the longest result that has not been sent yet. False if none is worth it."""
        results = self._turns[-1].results if self._turns else ()
        if len(longest := max(results, key=len, default="")) <= len(WITHHELD):
            return False
        at = results.index(longest)
        self._turns[-1] = replace(self._turns[-1], results=(*results[:at], WITHHELD, *results[at + 1 :]))
        return True

    async def _usable(self, allocator: Allocator, allocation: Allocation, reply: Reply) -> bool:
        if self._wants_lookups(reply):
            return True
        try:
            answer = self._parse(reply)
        except NoAnswer:
            return False
        if self._validate and self._best is None and allocator.allows_another_answer(allocation):
            self._fault = await self._validate(answer)
        return self._fault is None

    def _wants_lookups(self, reply: Reply) -> bool:
        allowed = self._may_look_up and len(self._lookups) < MAX_LOOKUP_TURNS
        return allowed and reply.stop == "wants_tools" and bool(reply.tool_calls)

    async def _look_up(self, reply: Reply) -> None:
        assert self._toolbox
        last = len(self._lookups) + 1 == MAX_LOOKUP_TURNS
        turn = Turn(reply, await self._toolbox.run(reply.tool_calls), ANSWER_NOW if last else "")
        self._turns.append(turn)
        self._lookups.append(turn)

    def _parse(self, reply: Reply) -> Form:
        if reply.stop != "answered":
            raise NoAnswer(
                {
                    "wants_tools": "it asked for lookups when none remained",
                    "ran_out": "it ran out of tokens, and must be briefer",
                    "refused": "it refused",
                    "broken": "it was cut short",
                }[reply.stop]
            )
        try:
            return self._form.model_validate(read_object(reply.text, self._form.model_fields))
        except ValidationError as error:
            first = error.errors()[0]
            raise NoAnswer(f"{'.'.join(map(str, first['loc'])) or 'the answer'}: {first['msg'].lower()}") from None
        except Unreadable as error:
            raise NoAnswer(str(error)) from None
