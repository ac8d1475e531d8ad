"""A question of a quiz, with no model: where to read and nothing more, until it is answered."""

from studybus.agents.context import Context
from studybus.contracts.checking import Draft
from studybus.contracts.tasks import TutorTask
from studybus_services.tutor.numbered import Numbered
from studybus_services.tutor.offline import asking, follow_ups, hints
from studybus_services.tutor.offline.reply import Reply


async def only_hints(ctx: Context, task: TutorTask) -> Draft:
    reply = Reply()
    await hints.give_hints(ctx, reply, asking.tidied(task.topic), None, may_show=False)
    reply.say("Then answer it in your assignment, which will show you the key and its source.")
    return reply.on(task.topic)


async def on_numbered(ctx: Context, pointed: Numbered) -> Draft:
    reply = Reply()
    if pointed.marked:
        await follow_ups.explain_mistake(ctx, reply, pointed.number, pointed.quiz)
    else:
        await hints.give_hints(ctx, reply, asking.tidied(pointed.question), None, may_show=False)
        reply.say("Then answer it in the quiz, which will show you the key and its source.")
    return reply.on(pointed.question)
