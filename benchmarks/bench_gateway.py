"""A message as a gateway grows: its parts (admit, route, prompt, append), and then all of `Gateway`."""

import asyncio
import random
from itertools import count, cycle
from statistics import median

import samples
from pydantic_ai import Agent, ExternalToolset, RequestUsage
from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel
from timing import Row, ms

import openclaw_core as oc
from openclaw_core import gateway as gw


def rows(scratch, peer):
    workspace = oc.Workspace(
        samples.workspace(scratch / "ws"), {"channels": {"chat": {"dmPolicy": "open", "allowFrom": ["*"]}}}
    )

    def per_message(name, sessions, earlier_messages):
        store, pairings = gw.Transcripts(scratch / name), gw.Pairings(scratch / name)

        def handle(peer_id):
            config, message = workspace.config, gw.Message("chat", str(peer_id), "hello")
            gw.admit(config, message, paired=pairings.is_paired(message))
            session = gw.route(config, message).session
            workspace.prompt(session)
            store.open(session, config).append({"role": "user", "content": message.text})

        for peer_id in [*range(sessions), *[0] * earlier_messages]:
            handle(peer_id)
        known, strangers = cycle(range(sessions)), count(sessions)
        return ms(lambda: handle(next(known)), 201), ms(lambda: handle(next(strangers)))

    few, many = per_message("few", 10, 0), per_message("many", 10_000, 0)
    yield Row("a message, among 10,000 sessions", many[0], "among 10", few[0])
    yield Row("a chat's first message, among 10,000 sessions", many[1], "among 10", few[1])
    yield Row(
        "a message, after 10,000 others",
        per_message("long", 1, 10_000)[0],
        "after 10",
        per_message("short", 1, 10)[0],
    )
    yield from whole_messages(scratch, workspace)


def whole_messages(scratch, workspace):
    """The model answers at once. The baseline is Pydantic AI alone, sending the very same request."""
    last = {}

    async def echo(messages, info):
        last.update(messages=messages, info=info)
        asked = [
            part.content for each in messages[-9:] for part in each.parts if part.part_kind == "user-prompt"
        ]
        said = TextPart(" ".join(text.rpartition(" ")[2] for text in asked))
        return ModelResponse([said], usage=RequestUsage(input_tokens=1))

    model, rng, ids = FunctionModel(echo), random.Random(3), count()
    gateway = gw.Gateway(workspace, scratch / "whole", model)

    def ours():
        message = gw.Message("chat", "1", samples.sentence(rng), id=next(ids))
        loop.run(gateway.handle(message, session="main"))

    def alone(times):
        history, info = last["messages"], last["info"]
        agent = Agent(model, instructions=info.instructions, toolsets=[ExternalToolset(info.function_tools)])
        return ms(lambda: loop.run(agent.run(message_history=history)), times)

    async def at_once():
        sent = (gw.Message("chat", peer, f"number {n}", id=n) for n in range(5) for peer in range(200))
        replies = await asyncio.gather(*map(gateway.handle, sent))
        assert [each.text for each in replies] == [
            " ".join("01234"[: n + 1]) for n in range(5) for _ in range(200)
        ]

    with asyncio.Runner() as loop:
        pairs = {10: [], 100: []}
        for _ in range(5):  # One chat is so soon over that a busy moment could decide the median.
            loop.run(gateway.handle(gw.Message("chat", "1", "/new"), session="main"))
            for place, before in ((10, 0), (100, 68)):
                for _ in range(before):
                    ours()
                # In turns, so that both meet the same histories and the same load.
                pairs[place] += [(ms(ours, 1), alone(1)) for _ in range(21)]
        for place, times in pairs.items():
            own, bare = map(median, zip(*times, strict=True))
            yield Row(f"`Gateway.handle`, around message {place}", own, "Pydantic AI alone", bare)
        each = ms(lambda: loop.run(at_once()), 1) / 1_000
        yield Row(
            "a message of 200 chats at once, none lost or reordered", each, "Pydantic AI alone", alone(21)
        )
