"""A report's citations, by section."""

from studybus.contracts.artifacts import Artifact, Report
from studybus.text.quotes import replace_markers


def with_section_citations(artifact: Artifact) -> Artifact:
    """Gives each section of a report the citations that its markers point to."""
    if not isinstance(artifact, Report):
        return artifact
    sections = []
    for section in artifact.sections:
        numbers: list[int] = []
        replace_markers(section.text, numbers.extend)
        cited = [artifact.citations[n - 1] for n in dict.fromkeys(numbers) if n <= len(artifact.citations)]
        keeps_own = artifact.engine == "offline" and section.citations
        sections.append(section if keeps_own else section.model_copy(update={"citations": cited}))
    return artifact.model_copy(update={"sections": sections})
