"""Citations whose words are not in the sources."""

from collections.abc import Sequence

from studybus.contracts.artifacts import Citation, Issue
from studybus.contracts.library import Passage
from studybus_services.critic.evidence import source_of


def misquotations(citations: Sequence[Citation], sources: Sequence[Passage]) -> list[Issue]:
    missing = {each.quote: each.document for each in citations if source_of(each, sources) is None}
    return [
        Issue(type="quote_not_found", message=f"This quotation is not in {document}.", quote=quote)
        for quote, document in missing.items()
    ]
