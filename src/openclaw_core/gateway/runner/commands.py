"""The commands that people type in a chat, and who may give them."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from ...config.channels import lists_sender
from ...config.schema.running import ChatCommands
from ...skills.skill import Skill
from ...text.plain import one_line
from ..policy.message import Message
from ..reply import Speech
from ..shell.pending import Asked
from ..shell.shell import usable_skills
from .lanes import Lane
from .services import Occasion, Services

_COMMAND = re.compile(r"(?s)/([\w-]+)(?:@\w+)?(?:\s+(.*))?")
_ABOUT = {
    "new": "start afresh",
    "status": "the model, and how full its window is",
    "context": "what the prompt holds",
    "compact": "sum up the conversation so far",
    "approve": "CODE: pair a sender, or run a command",
    "deny": "CODE: refuse a command",
    "skill": "NAME …: use a skill",
    "help": "this list",
}
_OTHER_NAMES = {"reset": "new"}


class Verdict(NamedTuple):
    """The owner's word on a command that waited."""

    asked: Asked
    is_approved: bool


@dataclass(frozen=True)
class ChatCommand:
    """`is_owner` says whether the sender is."""

    services: Services
    occasion: Occasion
    lane: Lane
    message: Message
    is_owner: bool

    async def obey(self, speech: Speech) -> str | Verdict | None:
        """Answers, and returns None; or returns what the model is to be asked, or a verdict to act on."""
        lane, text = self.lane, self.message.text
        if not (found := _COMMAND.fullmatch(text.strip())):
            return text
        name, argument = _OTHER_NAMES.get(found[1].lower(), found[1].lower()), found[2] or ""
        if name not in _ABOUT:
            if not await lane.run(self._skill, name):
                return text
            name, argument = "skill", f"{name} {argument}"
        outcome: str | Verdict
        if not await lane.run(self._may_give, name):
            outcome = "You may not give that command here."
        elif name == "skill":
            if request := await lane.run(self._skill_request, argument):
                return request
            outcome = "There is no such skill to use here."
        elif name in ("approve", "deny"):
            outcome = await lane.run(self._decide, argument, name == "approve")
        else:
            outcome = await self._answer(name)
        if isinstance(outcome, Verdict):
            return outcome
        speech.add(outcome)
        return None

    def _skill_request(self, argument: str) -> str | None:
        name, wish = [*argument.split(maxsplit=1), "", ""][:2]
        if (skill := self._skill(name)) is None:
            return None
        body = self.occasion.workspace.read_skill(skill, session=self.occasion.session)
        return f"Follow the skill {skill.name}:\n\n{body}\n\nThe request: {wish or 'none beyond that'}"

    def _may_give(self, name: str) -> bool:
        session, chat, config = self.occasion.session, self.message.chat, self.occasion.workspace.config
        rules = config.block(ChatCommands, "commands")
        if name in ("approve", "deny"):
            return session.kind == "main"
        if not rules.text:
            return False
        if rules.allow_from is not None:
            listed = rules.allow_from.get(chat.channel, rules.allow_from.get("*"))
            return lists_sender(config, chat, listed)
        return self.is_owner or session.kind != "group" or name in ("skill", "help")

    def _skill(self, name: str) -> Skill | None:
        """Channels that list commands allow only `_` in them."""
        usable = (
            each
            for each in usable_skills(self.occasion.workspace, self.occasion.session)
            if each.user_invocable
        )
        wanted = name.lower().replace("_", "-")
        return next((each for each in usable if each.name.lower().replace("_", "-") == wanted), None)

    def _decide(self, code: str, is_approved: bool) -> Verdict | str:
        if asked := self.services.pending.take(code):
            return Verdict(asked, is_approved)
        if is_approved and (sender := self.services.pairings.approve(code)):
            return f"Approved {one_line(sender.peer)} on {one_line(sender.channel)}."
        if code:
            return "That code is unknown or has expired."
        senders = [
            f"{one_line(sender.peer)} on {one_line(sender.channel)} asks to be let in: /approve {its_code}"
            for its_code, sender in self.services.pairings.pending().items()
        ]
        return "\n\n".join([*map(str, self.services.pending.waiting()), *senders]) or "Nothing is waiting."

    async def _answer(self, name: str) -> str:
        services, session = self.services, self.occasion.session
        if name == "help":
            return "\n".join(
                f"/{each}{' ' if ':' in about else ': '}{about}" for each, about in _ABOUT.items()
            )
        if name == "new":
            await self.lane.run(services.transcripts.new, session)
            return "Started afresh."
        conversation = await services.conversation(self.occasion, self.lane)
        if name == "compact":
            return "Compacted." if await conversation.compact(0) else "There is nothing to compact."
        if name == "status":
            is_warned = services.roster.fault and session.kind == "main"
            lines = [
                f"Model: {', else '.join(conversation.models.names)}",
                (await conversation.measure()).status(),
            ]
            return "\n".join([*lines, *([services.roster.warning] if is_warned else [])])
        rows = (row for row in conversation.prompt.report() if row["status"] in ("whole", "cut", "omitted"))
        lines = [
            f"{one_line(row['section'])}: about {row['tokens']:,} tokens, {row['status']}" for row in rows
        ]
        return "\n".join([*lines, f"Tools: {', '.join(tool.name for tool in conversation.tools)}"])
