"""A Telegram bot. It needs the extra `gateway` and python-telegram-bot.

    python telegram_bot.py WORKSPACE STATE_FOLDER

The config names the model, the owner (`commands.ownerAllowFrom`) and `channels.telegram.botToken`.
"""

import asyncio
import sys
from contextlib import suppress

from telegram.ext import Application, MessageHandler, filters

import openclaw_core as oc
from openclaw_core import gateway as gw


async def send(reply):
    for start in range(0, len(reply.text), 2_000):  # Within Telegram's limit, even if all are emoji.
        text = reply.text[start : start + 2_000]
        await app.bot.send_message(reply.to.group or reply.to.peer, text, message_thread_id=reply.to.thread)


async def receive(update, context):
    said, chat = update.message, update.effective_chat
    is_answer = said.reply_to_message and said.reply_to_message.from_user == context.bot.bot
    message = gw.Message(
        "telegram",
        said.from_user.id,
        said.text,
        group=None if chat.type == "private" else chat.id,
        thread=said.message_thread_id if said.is_topic_message else None,
        mentioned=bool(is_answer) or context.bot.name.lower() in said.text.lower(),
        id=said.message_id,
    )
    await send(await gateway.handle(message))


workspace = oc.Workspace(sys.argv[1])
settings, gateway = workspace.config["channels"]["telegram"], gw.Gateway(workspace, sys.argv[2], send=send)
builder = Application.builder().token(settings["botToken"]).concurrent_updates(True)
app = builder.base_url(f"{settings.get('apiRoot', 'https://api.telegram.org')}/bot").build()
app.add_handler(MessageHandler(filters.TEXT & filters.UpdateType.MESSAGE, receive))


async def main():
    async with app:
        await app.start()
        await app.updater.start_polling()
        try:
            await gateway.run()
        finally:
            await app.updater.stop()
            await app.stop()


with suppress(KeyboardInterrupt):
    asyncio.run(main())
