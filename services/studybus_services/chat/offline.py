"""With no model: courtesies, and what can truly be done here. Conversation is declined."""

import re

from studybus.agents.context import Context
from studybus.contracts.artifacts import ChatReply
from studybus.errors import Declined
from studybus.exports.markdown import literal
from studybus.text.sentences import sentences
from studybus_services.chat.replies import TITLE
from studybus_services.chat.situation import Situation

_KINDS = {
    "memory": r"\b(?:know|remember|kept) about me\b",
    "privacy": r"\bprivacy\b|\bmy (?:data|notes|files)\b.*\b(?:private|safe|sent|stored|shared|kept)\b",
    "files": r"\b(?:add|upload|import|delete|remove)\b.*\b(?:documents?|files?|notes|pdfs?|slides)\b|\bfile types\b",
    "farewell": r"\b(?:(?:good ?)?bye|good ?night|see (?:you|ya)|(?:have|got) to (?:go|leave))\b",
    "thanks": r"^(?!how\b).*\b(?:thanks?|thx|ty|cheers|grateful|appreciated?)\b",
    "assent": r"^\W*(?:(?:ok(?:ay)?|yes|yeah|no|sure|great|good|cool|nice|perfect|got it|i see)\W*){1,3}$|"
    r"\b(?:stop|quit|enough|done|end the|that'?s all|never ?mind|a break|makes sense)\b",
    "help": r"^\W*(?:h+i+|he+y+|hello+|yo|(?:good )?(?:morning|afternoon|evening))\b[^?]*$|^\W*\w{0,7}\W*$|\bhelp\b|"
    r"(?:^|, )(?:what|how|which|who|are|can|do)\b.*\b(?:you|u|your|this|studybus|ask|started|documents|files)\b",
    "self": r"^\W*(?:i|im|my|remember|call me)\b[^?]*$",
}
_REPLIES = {
    "privacy": "Your documents and history are kept on the server that runs studybus. They are sent out only to a "
    "language model that is set up there; with web search on, a research request sends out its search words.",
    "files": "Add or remove PDFs, Word files, slides, e-books and notes in the Library.",
    "farewell": "Goodbye, and good luck with your studies.",
    "thanks": "You are welcome.",
    "assent": "All right. What would you like to study next?",
    "self": "I can help with that only through your material: ask about a topic in it, or for a quiz or a plan. "
    "I keep nothing of what you tell me unless a note here says so.",
}
_NEEDS_MODEL = (
    "Conversation needs a language model, and none is set up. Without one I work from your own material: ask me to "
    "explain a topic in it, or ask “What can you do?”"
)


def is_courtesy_or_help(message: str) -> bool:
    return _kind(message) in ("farewell", "thanks", "assent", "help")


def reply(ctx: Context, message: str, situation: Situation) -> ChatReply:
    """Raises Declined for whatever only a model could answer."""
    kind = _kind(message)
    if kind == "memory":
        facts = "".join(f"\n- {literal(fact.text)}" for fact in ctx.memory)
        text = f"This is what I have kept:\n{facts}" if facts else "I have kept no lasting facts about you."
    elif kind == "help":
        text = "\n\n".join(filter(None, (_introduction(ctx), _abilities(situation), _material(ctx, situation))))
    elif kind in _REPLIES:
        text = _REPLIES[kind]
    else:
        raise Declined(_NEEDS_MODEL, code="model_unavailable")
    return ChatReply(title=TITLE, text=text)


def _kind(message: str) -> str | None:
    said = " ".join(message[:500].casefold().replace("’", "'").split())
    return next((kind for kind, form in _KINDS.items() if re.search(form, said)), None)


def _introduction(ctx: Context) -> str:
    hello = "Hello. I am studybus, a study assistant that works from your own notes and books."
    if ctx.engine != "offline":
        return hello
    return f"{hello} No language model is set up, so I quote and arrange your material, and invent nothing."


def _abilities(situation: Situation) -> str:
    """A card's asides and later sentences are meant for the router."""
    openings = {card.name: "".join(sentences(card.description)[:1]) for card in situation.agents}
    plain = {name.capitalize(): re.sub(r" \([^()]*\)", "", opening) for name, opening in openings.items()}
    return "\n".join(f"- **{literal(name)}**: {literal(opening)}" for name, opening in plain.items())


def _material(ctx: Context, situation: Situation) -> str:
    where = f" in the course {literal(ctx.request.course)}" if ctx.request.course else ""
    if situation.documents is None:
        return "The library is not answering just now, so I cannot list your material."
    if not situation.documents:
        return f"You have no material{where} yet. Add your notes or a chapter to the Library."
    tries = {"analyst": "“Summarise my notes”", "quiz": "“Quiz me on my notes”"}
    offers = " or ".join(tries[card.name] for card in situation.agents if card.name in tries)
    ask = f" Ask a question about it, or try {offers}." if offers else ""
    return f"Your material{where}: {literal(situation.named_documents)}.{ask}"
