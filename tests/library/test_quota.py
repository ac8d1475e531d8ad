import asyncio

from studybus_services.library.service import Library
from tests.support.website import open_website, upload


def notes(word, kilobytes):
    return (f"{word} rise and fall. " * 1000).encode()[: kilobytes * 1024]


async def test_files_are_kept_within_the_quota_even_when_sent_at_once(bus):
    website = await open_website(bus, Library(), auth="token", storage_quota_mb=10 / 1024)
    async with website.learner() as ada, website.learner() as ben:
        words = ("Tides", "Prices", "Empires", "Lifts")
        replies = await asyncio.gather(*(upload(ada, f"{word}.txt", notes(word, 4)) for word in words))
        kept = [word for word, reply in zip(words, replies, strict=True) if reply.is_success]
        assert len(kept) == len(await ada.bus.documents.list()) == 2
        for error in (reply.json()["error"] for reply in replies if reply.is_error):
            assert error["code"] == "quota_exceeded"
            assert "it needs 4 KB, and your files take 8 KB of the 10 KB that you may keep" in error["message"]

        assert (await upload(ben, "a.txt", notes("Tides", 10))).is_success
        assert (await upload(ada, f"{kept[0]}.txt", notes(kept[0], 4))).json()["change"] == "unchanged"
        # Refused by its size, or it would be refused as unreadable.
        assert (await upload(ada, "large.pdf", b"x" * 3000)).json()["error"]["code"] == "quota_exceeded"

        await ada.bus.documents.remove(f"{kept[0]}.txt")
        assert (await upload(ada, f"{kept[1]}.txt", notes(kept[1], 3))).json()["change"] == "replaced"
        assert (await upload(ada, "more.txt", notes("Cranes", 4))).is_error  # The version kept for undo counts.
        assert (await upload(ada, f"{kept[1]}.txt", notes(kept[1], 5))).json()["change"] == "replaced"
