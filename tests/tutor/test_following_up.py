from studybus.testing import Harness
from studybus_services.critic.agent import Critic
from studybus_services.library.service import Library
from studybus_services.tutor.agent import Tutor
from tests.router.bench import WarmRouter
from tests.support.material import KEYWORDS_ONLY, add_text
from tests.tutor.teaching import CHAPTER, taught

LAW = """# Springs

Hooke’s law has many uses in the design of scales and clocks.

**Hooke’s Law of Elasticity**

The stretch of a spring is proportional to the load that hangs from it.
"""
LOANS = """# Loans

Lenders find that short-term loans are costly to arrange. A short-term loan is a debt that is repaid within a year.

A long-term loan is a debt that is repaid over several years.
"""


async def test_a_law_in_a_box_is_given_by_its_statement():
    end, _ = await taught(notes={"springs.md": LAW}, topic="what is hookes law")
    assert end.artifacts[0].text.startswith("The stretch of a spring is proportional")


async def test_a_comparison_opens_with_both_definitions():
    end, _ = await taught(notes={"loans.md": LOANS}, topic="compare short-term and long-term loans")
    assert end.artifacts[0].text.startswith("A short-term loan is a debt")
    assert "A long-term loan is a debt" in end.artifacts[0].text


async def test_the_same_answer_again_says_why_it_is_the_same():
    first, _ = await taught(topic="erosion")
    again, _ = await taught(topic="erosion", asks=["erosion"])
    assert not any("same as before" in notice for notice in first.artifacts[0].notices)
    assert any("same as before" in notice for notice in again.artifacts[0].notices)


async def test_a_missing_example_is_owned_up_to():
    async with Harness(WarmRouter(), Library(), Tutor(), Critic(), settings=KEYWORDS_ONLY) as harness:
        await add_text(harness, "land.md", CHAPTER.split("## Erosion")[0] + CHAPTER[CHAPTER.index("## Moraines") :])
        (lesson,) = (await harness.ask("explain moraines with an example")).artifacts
    assert any("no example" in notice for notice in lesson.notices)


async def test_half_of_a_comparison_is_not_passed_off_as_the_whole():
    end, _ = await taught(topic="compare erosion and volcanism")
    assert "Nothing that was found speaks of “volcanism”." in end.artifacts[0].notices


async def test_a_bare_why_is_answered_from_the_topic_that_it_carries():
    end, _ = await taught(topic="why? (erosion)")
    assert end.artifacts[0].text.startswith("Erosion is the removal")
