"""Summaries: how near are they to the authors' own?"""

import statistics

from evaluation.data import Chapter, Folder
from evaluation.figures import Figure
from evaluation.scoring import rouge_2
from evaluation.session import Session


class Summaries:
    def __init__(self, folder: Folder) -> None:
        self._chapters = folder.chapters()
        self.requests = len(self._chapters)

    async def measure(self, session: Session) -> list[Figure]:
        async def score(chapter: Chapter) -> float:
            end = await session.run(await session.shelve(chapter.path), "analyst", length="detailed")
            return rouge_2(end.artifacts[0].text, chapter.gold.summary) if end.artifacts else 0

        scores = await session.each(self._chapters, score)
        name = "ROUGE-2 F1 against the authors' summary"
        return [Figure(name, statistics.mean(scores), f"mean of {len(scores)}", at_least=0.16, is_share=False)]
