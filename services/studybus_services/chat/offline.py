"""With no model: courtesies, and what can truly be done here. Conversation is declined."""

import re

from studybus.agents.context import Context
from studybus.contracts.artifacts import ChatReply
from studybus.errors import Declined
from studybus.exports.markdown import literal
from studybus.text.sentences import sentences
from studybus_services.chat.replies import TITLE
from studybus_services.chat.situation import Situation

_SHORT_WORDS = 8
_GREETING = re.compile(
    r"\W*(?:h+i+|he+y+|hello+|hiya|howdy|yo|greetings|good (?:morning|afternoon|evening|day)|hola|hallo|bonjour|salut"
    r"|ciao|olá|oi|こんにちは|你好|привет|مرحبا)\b\W*"
)
_HOW_ARE_YOU = re.compile(r"\W*(?:how(?: are|'re) (?:you|things)|how(?: is|'s) it going|what(?: is|'s) up)\b")
_THANKS = re.compile(r"\b(?:thanks?|thx|cheers|grateful|appreciated?|gracias|merci|danke|obrigad[oa])\b")
_FAREWELL = re.compile(
    r"\b(?:(?:good ?)?bye|good ?night|see (?:you|ya)|that(?: is|'s) all|(?:have|got) to (?:go|leave))\b"
)
_ASSENT = re.compile(
    r"\W*(?:(?:ok(?:ay)?|yes|yeah|no|nope|sure|great|good|cool|nice|perfect|awesome|got it|i see)\W*){1,3}$"
)
_HELP = re.compile(
    r"^\W*(?:(?:please|can you|could you|i need(?: some)?) )?help(?: me)?(?: please)?\W*$|^\W*$"
    r"|\b(?:what|how|which)\b.*\b(?:can (?:you|i) (?:do|help|ask)"
    r"|you (?:can|do) (?:do|help|know)|do you (?:do|know|work))\b"
    r"|\b(?:who|what) are you\W*$|\byour (?:name|features|capabilities|skills|purpose)\b"
    r"|\bwhat is (?:this|studybus)\W*$"
    r"|\bare you (?:an? )?(?:real|human|person|ai|bot|robot)\b|\bget(?:ting)? started\b"
    r"|\bhow (?:do|does|can|to)\b.*\b(?:(?:this|it|studybus) work|use (?:this|you|studybus)|add|upload|start|begin)\b"
    r"|\b(?:what|which|list|show)\b.*\b(?:documents|files|notes|material|commands)\b"
)
_QUESTION = re.compile(r"\?|^(?:how|what|who|why|when|where|which)\b")
_ABOUT_FILES = re.compile(r"\b(?:add|upload|import|delete|remove|support)\b")
_FILES = re.compile(r"\b(?:documents?|files?|notes|pdfs?|slides|material|formats?)\b")
_ABOUT_PRIVACY = re.compile(r"\bprivacy\b|\bmy (?:data|notes|files)\b.*\b(?:private|safe|sent|stored|shared|kept)\b")
_ABOUT_MEMORY = re.compile(r"\b(?:know|remember|kept) about me\b")
_ABOUT_SELF = re.compile(r"\W*(?:i|my|please remember|remember)\b[^?]*$")
_ASIDE = re.compile(r" \([^()]*\)")
_NEEDS_MODEL = (
    "That needs a language model, and none is set up (set ANTHROPIC_API_KEY, or STUDYBUS_OPENAI_BASE_URL for a local "
    "one). Without one I work from your own material: ask “What can you do?” to see how."
)


def is_courtesy_or_help(message: str) -> bool:
    said = _after_greeting(message)
    return _courtesy(said) is not None or _asks_for_help(said)


def reply(ctx: Context, message: str, situation: Situation) -> ChatReply:
    """Raises Declined for whatever only a model could answer."""
    said = _after_greeting(message)
    if courtesy := _courtesy(said):
        text = courtesy
    elif fact := _about_the_product(ctx, said):
        text = fact
    elif _asks_for_help(said):
        text = "\n\n".join(filter(None, (_introduction(ctx), _abilities(situation), _material(ctx, situation))))
    elif _ABOUT_SELF.match(said):
        text = (
            "Thank you for telling me. I cannot talk it over without a language model, but I do keep your level, "
            f"goals, exam dates and preferences; `studybus memory` lists them.\n\n{_material(ctx, situation)}"
        )
    else:
        raise Declined(_NEEDS_MODEL, code="model_unavailable")
    return ChatReply(title=TITLE, text=text.strip())


def _after_greeting(message: str) -> str:
    said = " ".join(message[:500].casefold().replace("’", "'").split())
    greeting = _GREETING.match(said)
    rest = said[greeting.end() :] if greeting else said
    return "" if greeting and len(rest.split()) < 2 else rest


def _asks_for_help(said: str) -> bool:
    return bool(_HELP.search(said) or _HOW_ARE_YOU.match(said))


def _courtesy(said: str) -> str | None:
    if len(said.split()) > _SHORT_WORDS or _QUESTION.search(said):
        return None
    if _FAREWELL.search(said):
        return "Goodbye, and good luck with your studies."
    if _ASSENT.match(said):
        return "All right. What would you like to study next?"
    return "You are welcome." if _THANKS.search(said) else None


def _about_the_product(ctx: Context, said: str) -> str | None:
    if _ABOUT_MEMORY.search(said):
        facts = "".join(f"\n- {literal(fact.text)}" for fact in ctx.memory)
        return f"This is what I have kept:\n{facts}" if facts else "I have kept no lasting facts about you."
    if _ABOUT_FILES.search(said) and _FILES.search(said):
        return (
            "Add PDFs, Word files, slides, e-books or plain notes in the web app, or with `studybus add FILE`. "
            "`studybus docs list` shows them, and `studybus docs remove NAME` removes one."
        )
    if _ABOUT_PRIVACY.search(said) and ctx.engine == "offline":
        return (
            "Your documents and history are kept on the server that runs studybus, and no language model is set up to "
            "send them to. If web search is turned on there, a research request sends out its search words."
        )
    return None


def _introduction(ctx: Context) -> str:
    hello = "Hello. I am studybus, a study assistant that works from your own notes and books."
    if ctx.engine != "offline":
        return hello
    return f"{hello} No language model is set up, so I quote and arrange your material, and invent nothing."


def _abilities(situation: Situation) -> str:
    """A card's asides and later sentences are meant for the router."""
    lines = []
    for card in situation.agents:
        opening = next(iter(sentences(card.description)), "")
        lines.append(f"- **{literal(card.name.capitalize())}**: {literal(_ASIDE.sub('', opening))}")
    return "\n".join(lines)


def _material(ctx: Context, situation: Situation) -> str:
    where = f" in the course {literal(ctx.request.course)}" if ctx.request.course else ""
    if situation.documents is None:
        return "The library is not answering just now, so I cannot list your material."
    if not situation.documents:
        return (
            f"You have no material{where} yet. Add your notes or a chapter in the web app, or with `studybus add FILE`."
        )
    tries = {"analyst": "“Summarise my notes”", "quiz": "“Quiz me on my notes”"}
    offers = " or ".join(tries[card.name] for card in situation.agents if card.name in tries)
    ask = f" Ask a question about it, or try {offers}." if offers else ""
    return f"Your material{where}: {literal(situation.named_documents)}.{ask}"
