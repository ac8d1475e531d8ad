"""A student who asks for a term reads what it means first, however they type it."""

import pytest

from tests.tutor.test_offline_study import end_of, reply, studying

CIRCUITS = """A resistor is a part that hinders the current. Some metals resist heat.

A capacitor is a part that stores charge.
"""


async def test_slips_in_the_request_and_in_a_terms_ending_are_mended():
    async with studying(circuits=CIRCUITS) as harness:
        made = await reply(harness, "whats the diference betwen resisters and capaciters")
    assert made.text.startswith("A resistor is a part")
    assert "A capacitor is a part" in made.text
    assert "“resisters” was read as “resistor”." in made.notices


async def test_a_word_that_notes_clip_is_found_by_the_whole_word():
    async with studying(notes="- lateral accum = debris along the sides\n- thaw -> floods") as harness:
        made = await reply(harness, "what is lateral accumulation")
    assert made.answered
    assert made.text.startswith("lateral accum = debris along the sides")


SHORTHAND = """- J.T. - mapped the delta, no survey since
- MSL ~2 m below the dyke
- spring tide = sun + moon in line
- neap = sun, moon at right angles
- neg buoyancy -> sinks
"""


@pytest.mark.parametrize(
    ("asked", "note"),
    [
        ("who was JT?", "J.T. - mapped"),
        ("where is mean sea level", "MSL"),
        ("what is a neap tide", "neap = sun"),
        ("what does negative buoyancy do", "neg buoyancy"),
    ],
)
async def test_shorthand_answers_a_question_in_full_words(asked, note):
    async with studying(notes=SHORTHAND) as harness:
        made = await reply(harness, asked)
    assert made.answered
    assert made.text.startswith(note)


@pytest.mark.parametrize(
    "sentence",
    [
        "Frost wedging splits a rock when water freezes in its cracks.",
        "When water freezes in cracks and splits the rock, it is called frost wedging.",
        "The cliffs owe their shape to frost wedging, the splitting of rock by ice.",
        "The cliffs crumble through the splitting of rock by ice (frost wedging).",
    ],
)
async def test_a_term_that_one_sentence_explains_is_more_than_mentioned(sentence):
    async with studying(cliffs=f"Gulls nest here in spring. {sentence}") as harness:
        made = await reply(harness, "frost wedging")
    assert made.answered
    assert made.text.startswith(sentence)


async def test_the_meaning_runs_on_into_the_next_sentence_without_a_lead_in():
    text = "Gulls nest here. As we saw earlier, a talus slope lies below each cliff. It consists of fallen rock."
    async with studying(cliffs=text) as harness:
        made = await reply(harness, "talus slope")
    assert made.text.startswith("A talus slope lies below each cliff. It consists of fallen rock.")


async def test_both_sides_are_found_where_a_note_shortens_the_second_name():
    async with studying(notes=SHORTHAND) as harness:
        made = await reply(harness, "difference between spring and neap tide")
    assert [each.quote[:4] for each in made.citations] == ["- sp", "- ne"]


FARMING = """## Overview

In crop rotation, farmers who own small fields depend on records of the weeds that each plant leaves in a wet season.

## Crop rotation

In crop rotation, a field grows a different plant each season.

In crop rotation, weeds that thrive in a field under one plant often return in the season that follows a wet winter.
"""


async def test_a_section_on_a_subject_is_quoted_from_where_it_brings_the_subject_in():
    async with studying(farming=FARMING) as harness:
        made = await reply(harness, "What is crop rotation?")
    assert made.text.startswith("In crop rotation, a field grows")


async def test_two_kinds_are_compared_without_their_shared_noun():
    notes = (
        "An acute angle is an angle that is smaller than a right angle. It looks sharp.\n\n"
        "An obtuse angle is an angle that is larger than a right angle. Acute angles and obtuse angles fill a line."
    )
    async with studying(angles=notes) as harness:
        made = await reply(harness, "acute vs obtuse")
    assert made.answered
    assert [made.text.count(each) for each in ("is smaller than", "is larger than", "fill a line")] == [1, 1, 1]


async def test_notes_on_two_things_are_each_given_under_their_title():
    notes = "# Lava\n\n## Aa\n\n- rough, slow\n- breaks into blocks\n\n## Pahoehoe\n\n- smooth, runny\n- forms ropes\n"
    async with studying(lava=notes) as harness:
        made = await reply(harness, "difference between aa and pahoehoe")
    assert made.text.startswith("**Aa**\n\n- rough, slow [1]\n- breaks into blocks [2]\n\n**Pahoehoe**\n\n- smooth,")


async def test_more_goes_on_with_what_follows_the_last_sentence_that_names_it():
    story = "The Salt League was a band of coastal traders. Ships were few that year.\n\n"
    story += "Rain fell for weeks. Food ran short in the town. The mayor sent for help. Troops burned the camp."
    async with studying(march=story) as harness:
        replies = [await reply(harness, "the Salt League", follow_up=each) for each in (None, "more", "more")]
    assert "Troops burned the camp" in replies[1].text
    assert replies[2].text.startswith("Your material has no more")


async def test_why_not_is_about_the_subject_where_the_thread_has_no_quiz():
    story = "The Salt League never won. Ships were few that year. Rain fell for weeks. Food ran short in the town."
    async with studying(march=story) as harness:
        made = await reply(harness, "the Salt League", follow_up="mistake")
    assert "Salt League" in made.text


async def test_a_numbered_heading_is_a_heading_for_its_subject():
    text = "# Coasts\n\n## 14.6 Abrasion\n\nWaves throw stones at a cliff. The stones wear its foot away."
    async with studying(cliffs=text) as harness:
        made = await reply(harness, "abrasion")
    assert (made.answered, made.notices) == (True, [])


DRUGS = """# Week 4

## Foxine
- slows the heart
- antidote: charcoal

## Lorvan
- widens the vessels
- do NOT give in pregnancy

## Thinners
| Drug | Route | Antidote |
|---|---|---|
| Hepril | vein | protein salt |
| Warfil | mouth | leaf extract |
"""


async def test_a_note_on_one_thing_never_passes_for_a_fact_about_another():
    async with studying(drugs=DRUGS) as harness:
        other, own = await reply(harness, "can i give foxine in pregnancy"), await reply(harness, "foxine")
    assert not other.answered
    assert "does not name “foxine”" in other.text
    assert "**Lorvan**\n\ndo NOT give" in other.text
    assert own.text.startswith("**Foxine**\n\n- slows the heart [1]\n- antidote")


@pytest.mark.parametrize("asked", ["hepril vs warfil", "why is leaf extract the antidote for hepril"])
async def test_each_row_that_a_question_names_is_shown(asked):
    async with studying(drugs=DRUGS) as harness:
        made = await reply(harness, asked)
    assert all(each in made.text for each in ("| Hepril | vein | protein salt", "| Warfil | mouth | leaf extract"))


async def test_notes_on_lines_of_their_own_are_never_run_together():
    notes = "SLATE (grey)\ncleavage = splits flat, about 25%\nfoliation = in layers, about 5%\nused on roofs"
    async with studying(rocks=notes) as harness:
        made = await reply(harness, "slate")
    assert [line[:2] for line in made.text.splitlines() if "%" in line] == ["- ", "- "]


async def test_a_step_has_its_neighbours_though_its_list_begins_part_way():
    notes = "- kit\n    - a sieve\n2. dry the soil overnight\n3. weigh the soil\n4. sieve the soil"
    async with studying(lab=notes) as harness:
        made = await reply(harness, "what comes after dry the soil overnight?")
    assert "weigh the soil" in made.text


GROUPS = """# Hepatitis

- hepatitis B = spread by blood
- hepatitis C = spread by needles
"""


@pytest.mark.parametrize("asked", ["hepatitis a", "What is hepatitis A?", "how does hepatitis a in adults spread"])
async def test_a_letter_that_looks_like_a_small_word_still_tells_a_name_from_its_namesakes(asked):
    async with studying(liver=f"{GROUPS}- hepatitis A = spread by water in adults") as harness:
        made = await reply(harness, asked)
    assert (made.answered, "water" in made.text, "blood" in made.text) == (True, True, False)
    async with studying(liver=GROUPS) as harness:
        assert not any(made.answered for made in (await end_of(harness, asked)).artifacts)


async def test_a_note_that_both_sides_share_is_given_once():
    async with studying(rocks="- lava: aa (rough) vs pahoehoe (smooth)\n- tuff = welded ash") as harness:
        assert (await reply(harness, "aa vs pahoehoe")).text.count("smooth") == 1
