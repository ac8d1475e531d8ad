"""An assigned question with no model: where to read, and nothing more."""

from studybus.agents.context import Context
from studybus.contracts.checking import Draft
from studybus.contracts.tasks import TutorTask
from studybus_services.tutor import topics
from studybus_services.tutor.offline import asking, hints
from studybus_services.tutor.offline.markdown import Page


async def only_hints(ctx: Context, task: TutorTask) -> Draft:
    page = Page()
    await hints.give_hints(ctx, page, asking.tidied(task.topic), None, may_show=False)
    page.say("Then answer it in your assignment, which will show you the key and its source.")
    return page.draft(topics.title_for(task.topic))
