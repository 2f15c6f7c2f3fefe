"""Ask a model for one typed answer, serving its lookups and repairing its mistakes, within fixed bounds."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import structlog
from pydantic import BaseModel, ValidationError

from agents.calls.budget import OverBudget
from agents.calls.caller import Caller, CallRequest, Purpose
from agents.calls.journal import answer_key
from agents.tools import Toolbox
from integrations.models.answers import Unreadable, read_object
from integrations.models.conversation import Reply, Request, RequestRejected, Turn
from review.errors import TercetError

MAX_TURNS = 6
MAX_LOOKUP_TURNS = 4
MAX_REPAIRS = 2
MAX_REFUSAL_LENGTH = 300

Form = TypeVar("Form", bound=BaseModel)


class NoAnswer(TercetError):
    """The model gave nothing usable. This is a failure, never "no findings"."""


class _Refused(Exception):
    """The model refused. Asking again in the same conversation only brings more refusals."""


@dataclass(frozen=True)
class Answered(Generic[Form]):
    answer: Form
    call: str


class Inquiry(Generic[Form]):
    """One question to a model, through as many turns as it takes.

    `objection` may find fault with a well-formed answer. The model then gets one more try, and
    its last well-formed answer is returned either way, for the asker to make of it what it can.
    """

    def __init__(
        self,
        request: Request,
        form: type[Form],
        toolbox: Toolbox | None,
        objection: Callable[[Form], Awaitable[str | None]],
    ) -> None:
        self._request = replace(request, tools=toolbox.tools if toolbox else ())
        self._form, self._toolbox, self._objection = form, toolbox, objection
        self._turns: list[Turn] = []
        self._lookups: list[Turn] = []
        self._complaint: str | None = None
        self._best: Answered[Form] | None = None

    async def ask(self, caller: Caller, purpose: Purpose) -> Answered[Form]:
        try:
            while len(self._turns) < MAX_TURNS and len(self._turns) - len(self._lookups) <= MAX_REPAIRS:
                if await self._take_turn(caller, purpose):
                    break
            failure = f"the model gave no usable answer ({self._complaint})"
        except (OverBudget, RequestRejected, _Refused) as error:
            failure = str(error)
        if self._best is None:
            raise NoAnswer(failure)
        return self._best

    async def _take_turn(self, caller: Caller, purpose: Purpose) -> bool:
        request = replace(self._request, turns=tuple(self._turns))
        # Repairs are left out of the key, so that a rerun goes straight to the repaired answer.
        key = answer_key(replace(self._request, turns=tuple(self._lookups)))
        self._complaint = None
        reply, call = await caller.call(CallRequest(request, purpose, key, self._usable))
        if reply.stop == "refused":
            why = " ".join(reply.refusal.split())[:MAX_REFUSAL_LENGTH].rstrip(".")
            structlog.get_logger().warning("the model refused", role=purpose.role, cause=why or None)
            raise _Refused(f"the model refused ({why})" if why else "the model refused")
        if self._wants_lookups(reply):
            await self._look_up(reply)
            return False
        try:
            self._best = Answered(self._parse(reply), call.id)
        except NoAnswer as fault:
            self._complaint = str(fault)
        if self._complaint:
            refusals = ("Not run.",) * len(reply.tool_calls)
            self._turns.append(Turn(reply, refusals, f"Answer again, in full, as JSON. The fault: {self._complaint}"))
        return self._complaint is None

    async def _usable(self, reply: Reply) -> bool:
        if self._wants_lookups(reply):
            return True
        try:
            answer = self._parse(reply)
        except NoAnswer:
            return False
        self._complaint = await self._objection(answer) if self._best is None else None
        return self._complaint is None

    def _wants_lookups(self, reply: Reply) -> bool:
        allowed = self._toolbox is not None and len(self._lookups) < MAX_LOOKUP_TURNS
        return allowed and reply.stop == "wants_tools" and bool(reply.tool_calls)

    async def _look_up(self, reply: Reply) -> None:
        assert self._toolbox
        last = len(self._lookups) + 1 == MAX_LOOKUP_TURNS
        turn = Turn(reply, await self._toolbox.run(reply.tool_calls), "No lookups remain. Answer now." if last else "")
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
