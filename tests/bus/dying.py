import os
import signal

from studybus_services.history.service import History


class DyingHistory(History):
    """Is killed after committing the event that DIE_BEFORE names, and before publishing it."""

    @classmethod
    def folder(cls):
        return History.folder()

    async def start(self):
        store = self.host.link.store

        async def store_or_die(message, *arguments):
            if message.subject.endswith("." + os.environ["DIE_BEFORE"]):
                os.kill(os.getpid(), signal.SIGKILL)
            await store(message, *arguments)

        self.host.link.store = store_or_die
        await super().start()
