"""A learner's photos and a document's figures, as a prompt names them."""

from collections.abc import Sequence

from studybus.contracts.figures import Figure
from studybus.contracts.library import Passage
from studybus.contracts.pages import page_label
from studybus.models.engine import Picture


def sent_pictures(images: Sequence[str]) -> list[Picture]:
    return [Picture(label=f"Picture {n} that the learner sent:", upload=name) for n, name in enumerate(images, 1)]


def figure_pictures(
    figures: Sequence[Figure], sources: Sequence[Passage] = (), *, with_material: bool = False
) -> list[Picture]:
    """Each label gives the number that the figure's passage has among `sources`."""
    numbers: dict[str | None, int] = {source.id: number for number, source in enumerate(sources, 1)}
    pictures = []
    for figure in figures:
        source = f"source {numbers[figure.passage]}" if figure.passage in numbers else None
        place = ", ".join(filter(None, (source, figure.document, page_label(figure.document, figure.page))))
        label = f"A figure of the material ({place}): {figure.caption[:300]}".strip()
        pictures.append(Picture(label=label, figure=figure.id, with_material=with_material))
    return pictures
