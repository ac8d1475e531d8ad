import io

import pytest
from PIL import Image

from studybus import Agent, Artifact, Invalid, Prompt, Reply
from studybus.contracts.records import Nothing
from studybus.models.engine import Picture
from studybus.pictures import MOST_BYTES, as_jpeg
from tests.support.model_servers import ClaudeServer
from tests.support.pictures import picture_bytes

LOOK = [{"agent": "looker"}]


class Looker(Agent[Nothing]):
    name, task, description = "looker", Nothing, "Says what a photo shows."

    async def handle(self, ctx, task):
        pictures = tuple(Picture(label="Photo", upload=each) for each in ctx.request.images)
        text = "Unseen." if ctx.engine == "offline" else await ctx.model.text(Prompt("Look.", "What?", "", pictures))
        return Reply(Artifact(kind="look", title="Look", text=text))


def test_a_phones_photo_comes_out_upright_and_without_its_metadata():
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "A phone's make"
    made = Image.open(io.BytesIO(as_jpeg(picture_bytes((40, 20), kind="JPEG", exif=exif))))
    assert (made.size, dict(made.getexif())) == ((20, 40), {})


def test_a_transparent_ground_becomes_white():
    assert Image.open(io.BytesIO(as_jpeg(picture_bytes(colour=(0, 0, 0, 0), mode="RGBA")))).getpixel((5, 5))[0] > 250


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"notes", "not a picture"),
        (lambda: picture_bytes((400, 400))[:90], "not a picture"),
        (lambda: bytes(MOST_BYTES + 1), "at most 25 MB"),
        (lambda: picture_bytes((20_000, 10_000), 0, mode="1"), "megapixels"),
    ],
)
def test_a_bad_picture_is_refused_with_the_cause(make, cause):
    with pytest.raises(Invalid, match=cause):
        as_jpeg(make())


async def test_a_file_reaches_the_model_and_another_learner_cannot_use_its_id(bus, tmp_path):
    (photo := tmp_path / "working.png").write_bytes(picture_bytes())
    async with ClaudeServer(otherwise="Red.") as claude:
        bus.configure(**claude.env)
        await bus.serve_with_core(Looker())
        assert (await bus.client.ask(steps=LOOK, images=[photo])).artifacts[0].notices == []
        mine = await bus.client.upload_image(photo.read_bytes())
        theirs = await bus.client.for_learner("other").ask(steps=LOOK, images=[mine])
    assert ['"image"' in str(body).replace("'", '"') for body in claude.requests] == [True, False]
    assert "no longer kept" in theirs.artifacts[0].notices[0]
    with pytest.raises(Invalid, match=r"gone\.png cannot be read"):
        await bus.client.ask(steps=LOOK, images=[tmp_path / "gone.png"])


async def test_offline_the_learner_is_told_that_the_picture_was_not_seen(bus):
    await bus.serve_with_core(Looker())
    end = await bus.client.ask(steps=LOOK, images=[await bus.client.upload_image(picture_bytes())])
    assert ["needs a language model" in notice for notice in end.artifacts[0].notices] == [True]
