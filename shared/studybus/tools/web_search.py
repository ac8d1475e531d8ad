"""Searching the web through Tavily. Without a key, nothing is ever sent."""

import re
from typing import Annotated, Any

from pydantic import Field, SecretStr

from studybus.agents.context import Context
from studybus.contracts.library import Passage
from studybus.contracts.records import derived_id
from studybus.errors import Failed
from studybus.settings import Settings, SettingsGroup
from studybus.tools.fetching import fetch_json
from studybus.tools.tool import ToolReply, tool

MAX_QUERY_CHARACTERS = 400
_MOST_RESULTS = 20
_PAGE_CHARACTERS = 3000
_WEB_ADDRESS = re.compile(r"https?://[^\s<>\"\x00-\x1f\x7f/?#][^\s<>\"\x00-\x1f\x7f]{0,2000}", re.IGNORECASE)
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_REFUSALS = {
    400: "Tavily refused the query.",
    401: "Tavily rejected the key. Check TAVILY_API_KEY.",
    403: "Tavily does not allow this search with this key.",
    429: "Tavily is getting too many searches. Try again in a minute.",
    432: "The Tavily plan's limit is used up.",
    433: "The Tavily account's pay-as-you-go limit is used up.",
}


class WebSearchSettings(SettingsGroup):
    tavily_api_key: SecretStr | None = Field(default=None, alias="TAVILY_API_KEY")
    tavily_base_url: str = "https://api.tavily.com"


def web_search_enabled(settings: Settings) -> bool:
    return settings.group(WebSearchSettings).tavily_api_key is not None


async def search_web(settings: Settings, query: str, limit: int) -> list[Passage]:
    """An extract of each page found, the best first, with its http(s) address in `url`. Raises Failed."""
    options = settings.group(WebSearchSettings)
    if options.tavily_api_key is None:
        raise Failed("Web search is off. Set TAVILY_API_KEY to turn it on.")
    status, reply = await fetch_json(
        "Tavily",
        "POST",
        f"{options.tavily_base_url.rstrip('/')}/search",
        headers={"Authorization": f"Bearer {options.tavily_api_key.get_secret_value()}"},
        json={"query": query[:MAX_QUERY_CHARACTERS], "max_results": min(limit, _MOST_RESULTS)},
    )
    if status != 200:
        raise Failed(_REFUSALS.get(status, f"Tavily answered with status {status}."))
    if not isinstance(results := reply.get("results"), list):
        raise Failed("Tavily sent a reply that cannot be read.")
    pages = {page.id: page for result in results if (page := _page(result))}
    return list(pages.values())[:limit]


@tool(repeatable=True)
async def web_search(
    ctx: Context, query: Annotated[str, Field(min_length=1, max_length=MAX_QUERY_CHARACTERS)]
) -> ToolReply:
    """Searches the web, for recent or specialised facts. The query goes to an outside service: keep it impersonal."""
    pages = await search_web(ctx.settings, query, 5)
    return ToolReply(f"Found {len(pages)} pages.", sources=pages)


def _page(result: Any) -> Passage | None:
    match result:
        case {"url": str(url), "content": str(content)} if _WEB_ADDRESS.fullmatch(url) and content.strip():
            url, text = _UNPRINTABLE.sub("", url), _UNPRINTABLE.sub("", content).strip()[:_PAGE_CHARACTERS]
            title = " ".join(_UNPRINTABLE.sub("", str(result.get("title") or "")).split())[:200]
            return Passage(
                id=derived_id(url, text), document=title or url, document_id=derived_id(url), text=text, url=url
            )
    return None
