"""What a chat is billed under Anthropic's cache rules. A token is four characters.

It has 40 messages with two tool calls each, while notes, MEMORY.md and SOUL.md change 15 times. The floor
sends the opening and the messages, and never anything more. The baseline sends our text as OpenClaw 2026.9.6
does its own: made anew after each edit, with one breakpoint on it and one on the newest message.
"""

import json

import openclaw_core as oc
from openclaw_core.integrations.providers import anthropic_messages

MARK = {"cache_control": {"type": "ephemeral"}}
LOOK_BACK = 20  # The blocks before a breakpoint at which the cache is tried.


class Bill:
    def __init__(self):
        self.cached, self.total = set(), 0

    def send(self, request):
        blocks = [*request["system"], *(block for each in request["messages"] for block in each["content"])]
        ends = [at + 1 for at, block in enumerate(blocks) if "cache_control" in block]
        parts = tuple(
            json.dumps({key: value for key, value in block.items() if key not in MARK}, ensure_ascii=False)
            for block in blocks
        )
        tried = (at for end in ends for at in range(max(0, end - LOOK_BACK), end + 1))
        read = max((at for at in tried if parts[:at] in self.cached), default=0)
        written = max(read, *ends)
        for price, some in ((0.1, parts[:read]), (1.25, parts[read:written]), (1, parts[written:])):
            self.total += price * sum(map(len, some)) / 4
        self.cached.update(parts[:end] for end in ends)


def over_the_floor(root, messages):
    workspace, without_notes = oc.Workspace(root), oc.Workspace(root, layout=oc.Layout().remove("notes"))
    chat, ours, theirs, floor, history, bare = workspace.chat("main"), Bill(), Bill(), Bill(), [], []
    opening = chat.prompt.text
    for number in range(40):
        _edit(workspace, number)
        message = messages[number * 7 % len(messages)]
        history.append(_said("user", chat.turn(message).text, message))
        bare.append(_said("user", message))
        for step in range(3):
            ours.send(anthropic_messages(chat.prompt, history))
            theirs.send(_plainly(without_notes.prompt("main").text, bare))
            floor.send(_plainly(opening, bare))
            added = (
                _tool_call(f"c{number}-{step}")
                if step < 2
                else [_said("assistant", "A sentence of the reply. " * 20)]
            )
            history, bare = history + added, bare + added
    return {"ours": ours.total / floor.total, "OpenClaw's breakpoints": theirs.total / floor.total}


def _edit(workspace, number):
    fact = f"Locker {number} now holds the spare valves."
    if number == 23:
        workspace.host.append(f"{workspace.path}/SOUL.md", f"\n{fact}\n".encode())
    elif number % 10 == 5 or number % 4 == 2:
        workspace.memory("main").append(f"- {fact}", long_term=number % 10 == 5)


def _said(role, *texts):
    return {"role": role, "content": [{"type": "text", "text": text} for text in texts if text]}


def _tool_call(id_):
    call = {"type": "tool_use", "id": id_, "name": "read", "input": {}}
    result = {"type": "tool_result", "tool_use_id": id_, "content": "One line of a result.\n" * 100}
    return [{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]


def _plainly(system, history):
    *earlier, newest = history
    marked = newest | {"content": [*newest["content"][:-1], newest["content"][-1] | MARK]}
    return {"system": [{"type": "text", "text": system} | MARK], "messages": [*earlier, marked]}
