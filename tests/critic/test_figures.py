import pytest

from studybus_services.critic.figures import missing_figures


@pytest.mark.parametrize(
    ("claim", "evidence", "missing"),
    [
        ("It cost 1000 pounds.", "It cost £1,000.", []),
        ("g ist 9,8 m/s²", "g is 9.80 m/s^2", []),
        ("g is 98", "g is 9.8", ["98"]),
        ("There are 46 in 23 pairs.", "Forty-six form twenty-three pairs.", []),
        ("**Step 2:** cells grow.", "Cells grow.", []),
        ("It passed in 1766.", "It passed in 1765.", ["1766"]),
        ("There are three stages.", "The stages are G, S and M.", []),
        ("There are three stages.", "There are four stages.", ["three"]),
        ("عام 1765", "عام ١٧٦٥", []),
        (r"$\frac{1}{2}$ of $10^{3}$", "½ of 10³", []),
        ("It had 250 ships.", "In May 12 250 ships sailed.", []),
    ],
)
def test_a_claims_numbers_must_stand_in_its_evidence(claim, evidence, missing):
    assert missing_figures(claim, evidence) == missing
