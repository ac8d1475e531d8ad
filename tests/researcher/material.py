"""A small library, and a scripted model that plays each of the researcher's roles."""

import contextlib

from studybus.testing import Harness
from studybus_services.critic.agent import Critic
from studybus_services.library.service import Library
from studybus_services.researcher.agent import Researcher
from tests.critic.reviewing import careful, shown
from tests.support.material import KEYWORDS_ONLY, add_text

PARTS = {
    "Causes": [
        "Tides are the regular rise and fall of the sea along every open coast. The Moon pulls hardest on the water "
        "that faces it, and a bulge forms on that side of the planet. A second bulge forms on the far side, where "
        "the lunar pull is at its weakest.",
        "Spring tides are unusually strong because the Sun and the Moon pull along one line. Neap tides come a week "
        "later, when the two bodies stand at right angles as seen from the Earth. Solar gravity supplies a little "
        "under half as much tidal force as lunar gravity does.",
        "Each lunar day lasts about fifty minutes longer than a solar day does. High water therefore arrives later "
        "on every following morning in most harbours. Printed tables predict the hour for years ahead, and pilots "
        "carry copies on board whenever large ships approach a shallow port.",
    ],
    "Shore life": [
        "Barnacles close their shells at low water so that the sun cannot dry them out. Limpets clamp onto bare "
        "rock and return to one worn spot after grazing. Seaweeds grow in bands, with the toughest kinds highest "
        "on the shore and the most delicate kinds near the bottom.",
        "Wading birds depend on tides to uncover the mud in which worms and cockles hide. Flocks follow the "
        "retreating edge for hours and roost on salt marsh while the flats are covered. Long bills reach prey that "
        "lies too deep for the smaller species feeding close beside them.",
        "Rock pools grow warm and salty during a long summer afternoon in the open air. Small fish survive there "
        "by sheltering under ledges until cooler water floods back. Anemones pull in their tentacles and look like "
        "lumps of red jelly until the waves cover them once more.",
    ],
    "Power": [
        "A barrage traps water behind a wall and lets it out through turbines to make electricity. Estuaries with "
        "a large range suit the method best, although building costs are very high. Silt gathers behind the wall "
        "and changes the habitats that lie upstream of the barrier.",
        "Underwater rotors draw energy from fast currents in narrow channels between islands. Engineers value the "
        "output because tides can be forecast far better than wind can. Salt corrodes metal parts quickly, and "
        "divers can make repairs only during short spells of slack water.",
    ],
}
CHAPTER = "# Tides\n\n" + "\n\n".join(f"## {title}\n\n" + "\n\n".join(texts) for title, texts in PARTS.items())


@contextlib.asynccontextmanager
async def researching(model=None, text=CHAPTER, settings=None, **options):
    services = Library(), Critic(), Researcher()
    async with Harness(*services, model=model, settings=KEYWORDS_ONLY | (settings or {}), **options) as harness:
        if text:
            await add_text(harness, "tides.md", text)
        yield harness


def divide(_request):
    return {"subtasks": [{"title": "Causes", "query": "Moon bulge"}, {"title": "Power", "query": "barrage turbines"}]}


def quote(request):
    return {"findings": [{"source": number, "quote": sentence} for number, sentence in shown(request)[:4]]}


def write(request):
    first, *rest = [f"{sentence} [{number}]" for number, sentence in shown(request)]
    sections = [{"title": "Causes", "text": " ".join(rest[1::2])}, {"title": "Power", "text": " ".join(rest[2::2])}]
    return {"summary": first, "sections": sections, "insights": rest[:1]}


def playing(**roles):
    roles = {"Division": divide, "Quotations": quote, "Writing": write, "check": careful} | roles
    return lambda request: roles[role_of(request)](request)


def role_of(request):
    return "check" if request.role == "check" else request.schema.__name__
