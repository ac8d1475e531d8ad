import pytest

from studybus.testing import ScriptedModel
from tests.analyst.chapter import analyse, chapter, subject
from tests.analyst.test_offline import made
from tests.critic.reviewing import careful

NOTES = "springs\n- force: F = kx\n- stiffer -> larger k\n- series: 1/k = 1/k1 + 1/k2\n- parallel: k = k1 + k2"
WAVES = """# Waves

## Speed

Waves carry energy from place to place. The speed of a wave is given by

$$v = f \\lambda$$

where $f$ is the frequency and $\\lambda$ is the wavelength.

For a note of 440 Hz we find

$$v = 440 \\times 0.78 = 343.2$$

## Period

The period of a wave is

$$T = 1/f$$
"""


async def test_terse_notes_are_kept_whole_under_their_title():
    summary = await made(content=NOTES)
    assert summary.text.startswith("**springs**\n\n- force: F = kx [1]")
    assert len(summary.citations) == 4


async def test_a_row_comes_under_its_header_which_is_never_cited():
    table = "| Metal | Use |\n|---|---|\n| Tin | Coats cans. It resists rust. |\n| Lead | Shields from rays |"
    summary = await made(content=table)
    assert summary.text.startswith("| Metal | Use |\n| --- | --- |\n| Tin | Coats cans. It resists rust. [1] |")
    assert [each.quote for each in summary.citations] == table.splitlines()[2:]


async def test_back_matter_is_never_used():
    summary = await made(
        content="# Tides\n\nTides rise twice a day.\n\n## Further reading\n\nThe atlas is a fine book."
    )
    assert summary.text == "Tides rise twice a day. [1]"


async def test_the_sections_that_there_was_no_room_for_are_named():
    summary = await made(content=chapter(sections=16, paragraphs=1), length="brief")
    cited = {each.section.split(" > ")[-1] for each in summary.citations}
    named = summary.notices[0].removeprefix("Sections left out: ").rstrip(".").split("; ")
    assert sorted([*cited, *named]) == sorted(subject(number).title() for number in range(16))


@pytest.mark.parametrize(
    "more",
    [
        "\n\nSome of the ore was shipped to the Baltic League.",
        "\n\n## Mining on the eve of the Baltic League\n\nOre was dug.",
    ],
)
async def test_a_subject_that_is_only_mentioned_is_said_to_be(more):
    end, _ = await analyse([chapter() + more], topic="Baltic League")
    assert "only mentions “Baltic League”" in (end.artifacts[0].notices[0] if end.artifacts else end.error.message)
    assert all("Baltic League" in cited.quote for each in end.artifacts for cited in each.citations)


async def test_a_formula_sheet_holds_each_formula_with_its_name_and_legend_and_no_working():
    sheet = await made([WAVES, NOTES], style="formula-sheet")
    assert "- The speed of a wave is given by [" in sheet.text
    for held in (r"$v = f \lambda$", "where $f$ is the frequency", "$T = 1/f$", "series: 1/k", "parallel: k"):
        assert held in sheet.text
    assert not any(each in sheet.text for each in ("440", "carry energy", "stiffer"))
    assert sheet.notices == ["These are the formulas that your material gives. An exam may need others."]


async def test_a_formula_sheet_of_material_without_formulas_is_declined():
    end, _ = await analyse(content=chapter(), style="formula-sheet")
    assert "No formulas" in end.error.message


async def test_a_models_sheet_is_not_padded_and_names_the_sections_that_it_missed():
    orders = []

    def model(request):
        if request.role == "check":
            return careful(request)
        orders.append(request.prompt.user)
        return "- Waves carry energy from place to place. [1]"

    end, _ = await analyse([WAVES], ScriptedModel(otherwise=model), style="formula-sheet")
    assert ["Write a formula sheet" in each for each in orders] == [True]
    assert end.artifacts[0].notices == [
        "There are more formulas under: Period.",
        "These are the formulas that your material gives. An exam may need others.",
    ]
