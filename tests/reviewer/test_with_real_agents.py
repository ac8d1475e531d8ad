from studybus.contracts import reviewing
from studybus.testing import Harness
from studybus_services.critic.agent import Critic
from studybus_services.library.service import Library
from studybus_services.quiz.agent import QuizWriter
from studybus_services.reviewer.agent import Reviewer
from tests.support.material import KEYWORDS_ONLY, add_text

NOTES = """# Cells

## Organelles

The **nucleus** is the organelle that holds the genetic material of the cell. The **ribosome** is a particle that
joins amino acids into proteins. The **lysosome** is a sac of enzymes that digests worn parts.

The **vacuole** is a compartment that stores water and salts. The **chloroplast** is the organelle that turns light
into sugar. The **centriole** is a bundle of tubes that organises the spindle.
"""


async def test_a_key_stands_until_the_notes_that_it_rests_on_are_corrected():
    async with Harness(Reviewer(), Library(), QuizWriter(), Critic(), settings=KEYWORDS_ONLY) as harness:
        await add_text(harness, "cells.md", NOTES)
        [quiz] = (await harness.run("quiz", count=1)).artifacts
        wrong = "abcd"[quiz.questions[0].answer_index - 1]
        await harness.call(reviewing.ANSWER, "me", reviewing.Attempt(quiz=quiz.id, number=1, choice=wrong, attempt="a"))

        async def disputed():
            return (await harness.run("reviewer", action="dispute", quiz=quiz.id, number=1)).artifacts[0].outcome

        await add_text(harness, "cells.md", NOTES.replace("## Org", "## Preface\n\nRead these notes twice.\n\n## Org"))
        readiness = await harness.call(reviewing.READINESS, "me", reviewing.ReadinessQuery())
        assert [section.section for section in readiness.weakest] == ["Cells > Organelles"]
        assert await disputed() == "rejected"

        await add_text(harness, "cells.md", "# Cells\n\n## Organelles\n\nEverything said before was mistaken.\n")
        assert await disputed() == "upheld"
        assert (await harness.call(reviewing.LIST_CARDS, "me", reviewing.CardQuery())).total == 0


async def test_a_card_and_a_key_say_when_their_words_have_been_edited_out():
    async with Harness(Reviewer(), Library(), QuizWriter(), Critic(), settings=KEYWORDS_ONLY) as harness:
        await add_text(harness, "cells.md", NOTES)
        [quiz] = (await harness.run("quiz", count=1)).artifacts
        wrong = "abcd"[quiz.questions[0].answer_index - 1]

        async def warned():
            attempt = reviewing.Attempt(quiz=quiz.id, number=1, choice=wrong, attempt="a")
            graded = await harness.call(reviewing.ANSWER, "me", attempt)
            [kept] = (await harness.call(reviewing.QUIZ_STATE, "me", reviewing.QuizRef(quiz=quiz.id))).answers
            [listed] = (await harness.call(reviewing.LIST_CARDS, "me", reviewing.CardQuery())).cards
            card = await harness.call(reviewing.GET_CARD, "me", reviewing.CardRef(id=graded.card))
            said = (graded.remarks, kept.remarks, listed.notice, card.notice)
            return card, [each.startswith("cells.md has changed") for each in said]

        assert (await warned())[1] == [False] * 4
        await add_text(harness, "cells.md", NOTES.replace("## Org", "## Preface\n\nRead these notes twice.\n\n## Org"))
        assert (await warned())[1] == [False] * 4

        await add_text(harness, "cells.md", "# Cells\n\n## Organelles\n\nEverything said before was mistaken.\n")
        card, warnings = await warned()
        assert warnings == [True] * 4
        await harness.call(reviewing.EDIT_CARD, "me", reviewing.CardEdit(id=card.id, back="What I now know"))
        assert (await warned())[1] == [True, True, False, False]


async def test_a_learners_own_questions_become_cards_as_they_are():
    async with Harness(Reviewer(), Library(), QuizWriter(), Critic(), settings=KEYWORDS_ONLY) as harness:
        await add_text(harness, "cells.md", f"{NOTES}\nQ: Why do cells divide?\nA: To grow and to mend.\n")
        [made] = (await harness.run("reviewer", action="make-cards", count=3)).artifacts
    assert "Why do cells divide?" in made.text
