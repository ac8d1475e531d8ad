"""What a learner is told of how an artifact was checked. The page's verdict.js says the same."""

from studybus.contracts.artifacts import Artifact


def verdict_label(artifact: Artifact) -> str | None:
    """None where nothing is claimed: a turn that only asks, or one that says that the material may not answer."""
    match artifact.verdict.status:
        case "verified" if artifact.engine != "offline":
            return "Verified against the sources"
        case "verified":
            return "Dates and times checked" if artifact.kind == "plan" else "Quoted from your material"
        case "flagged":
            return "Flagged: parts failed the check"
        case "unsourced" if artifact.citations:
            return "Partly from general knowledge"
        case "unsourced":
            return "From general knowledge, not your material"
    is_unchecked_chat = artifact.kind == "reply" and artifact.engine != "offline"
    return "Not checked" if artifact.verdict.issues or is_unchecked_chat else None
