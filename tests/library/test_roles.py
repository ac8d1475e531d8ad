import pytest

from studybus.contracts import documents as calls
from studybus_services.library.roles import guess_role
from tests.support.material import add_text

PROSE = "The Moon pulls the sea into two bulges, and the Earth turns beneath them. " * 12
CHOICES = "\n".join(f"{n}. Which tide is number {n}?\n(a) Spring\n(b) Neap\n(c) Ebb\n(d) Flood" for n in range(1, 6))
MARKED = "\n\n".join(f"Question {n}\n\nA wave is {n} m high. Find its energy. (5 marks)" for n in range(1, 4))
ESSAYS = "1. Discuss the causes of tides.\n2. Why do dunes move?\n3. Compare two coasts that you have studied."
ANSWERED = "1. What is a tide? The rise of the sea.\n2. Why two a day? There are two bulges.\n3. What is ebb? Its fall."
RULES = (
    "Instructor: see the door. Office hours are on Monday.\n\nGrading: essay 40%, final exam 60%.\n\n"
    "Late work loses a tenth. Attendance is expected. Plagiarism fails the course."
)


@pytest.mark.parametrize(
    ("name", "text", "role"),
    [
        ("GEO101_CourseOutline.pdf", "Tides, dunes and cliffs.", "syllabus"),
        ("geo101.pdf", RULES, "syllabus"),
        ("scan.pdf", "# Coasts: syllabus\n\nWeek 1: tides. The final exam is on 3 May.", "syllabus"),
        ("scan.pdf", CHOICES, "exam"),
        ("2024.pdf", MARKED, "exam"),
        ("Past papers/2024.pdf", ESSAYS, "exam"),
        ("midterm2.docx", ESSAYS, "exam"),
        ("geo.pdf", f"Answer any two.\n\n{ESSAYS}", "exam"),
        ("exam questions.md", ANSWERED, "material"),
        ("exam-notes.md", ESSAYS, "material"),
        ("t-test.md", PROSE, "material"),
        ("final exam.md", PROSE, "material"),
        ("tides.md", f"{PROSE}\n\n{PROSE}\n\n## Exercises\n\n{CHOICES}", "material"),
        ("syllabus notes.md", PROSE, "material"),
        ("opinion.pdf", f"Syllabus\n\n{PROSE}", "material"),
        ("week one.pdf", f"{RULES}\n\n{PROSE}\n\n{PROSE}", "material"),
    ],
    ids=lambda value: value[:24],
)
def test_a_role_is_guessed_from_the_name_and_the_structure_together(name, text, role):
    assert guess_role(name, text) == role


async def test_a_stated_role_outlasts_new_versions_and_a_guessed_one_does_not(harness):
    assert (await add_text(harness, "a.md", CHOICES)).document.role == "exam"
    assert (await add_text(harness, "a.md", PROSE)).document.role == "material"
    await harness.call(calls.SET_ROLE, "me", calls.RoleChange(name="a.md", role="syllabus"))
    assert (await add_text(harness, "a.md", CHOICES)).document.role == "syllabus"
    again = await add_text(harness, "a.md", CHOICES, role="material")
    assert (again.change, again.document.role) == ("unchanged", "material")
