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
        ("Hace 500 años", "five hundred years ago", []),
        ("It has 206 bones.", "It has two hundred and six bones.", []),
        ("Some 2,500,000 left.", "Some 2.5 million left.", []),
        ("Hace 600 años", "five hundred years ago", ["600"]),
        ("k is 8.99 or about 9", "k is 8.988", []),
        ("k is 8.89", "k is 8.988", ["8.89"]),
        ("CO2 and H₂O, where $q_1 / r^2$", "carbon dioxide and water", []),
        ("It is $3 × 10^{8}$", "It is 3 × 10^9", ["8"]),
        (r"1 eV is $1.6\times10^{-19}$ J", "1 eV = 1.6e-19 J", []),
        ("1 eV is 1.6e-19 J", "1 eV = 1.6 × 10⁻¹⁹ J", []),
        ("1 eV is 1.6e-18 J", "1 eV = 1.6 × 10⁻¹⁹ J", ["18"]),
        (r"$U=\frac12CV^2$", "U = 1/2 CV^2", []),
        (r"$U=\frac13CV^2$", "U = 1/2 CV^2", ["3"]),
        ("It is 1.72 × 10⁻⁸", r"${1.{72 \times 10^{- 8}}}$", []),
        ("It is 8.36 J", r"$\text{=\ 8}.{36}$ J", []),
        ("It is 12", r"$\frac{1}{2}$", ["12"]),
        ("It had 250 ships.", "In May 12 250 ships sailed.", []),
    ],
)
def test_a_claims_numbers_must_stand_in_its_evidence(claim, evidence, missing):
    assert missing_figures(claim, evidence) == missing
