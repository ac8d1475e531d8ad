import pytest

from evaluation.figures import Figure
from evaluation.scoring import headword, opens_with_answer, rouge_2, term_tested


def test_an_answer_counts_up_to_the_eightieth_word_whatever_its_case_and_emphasis():
    assert opens_with_answer("word " * 78 + "**Black**\nDEATH", ["plague", "black death"])
    assert not opens_with_answer("word " * 79 + "Black Death", ["black death"])


@pytest.mark.parametrize(
    ("term", "expected"),
    [("The Stamp Acts.", "stamp act"), ("short-term memory (STM)", "short-term memory"), ("a", "a")],
)
def test_terms_are_compared_without_articles_plurals_and_parentheses(term, expected):
    assert headword(term) == expected


@pytest.mark.parametrize(
    ("stem", "key", "expected"),
    [
        ("What holds the chromatids?", "Centromeres", "centromere"),
        ("What is working memory?", "A store for what is in use now", "working memory"),
        ("Who studied working memory?", "Baddeley", None),
        ("What is a ribosome?", "A place where proteins are made", None),
    ],
)
def test_a_term_is_tested_as_the_key_or_as_what_a_long_key_defines(stem, key, expected):
    assert term_tested(stem, key, {"centromere", "memory", "working memory"}) == expected


def test_rouge_2_is_the_f1_of_clipped_word_pairs():
    # One shared pair, of three and of two.
    assert rouge_2("The cat, the cat", "the cat sat") == pytest.approx(2 / 5)
    assert rouge_2("", "") == 0


@pytest.mark.parametrize(
    ("bounds", "met"),
    [({"at_least": 0.5}, True), ({"at_least": 0.6}, False), ({"at_most": 0.5}, True), ({"at_most": 0.4}, False)],
)
def test_a_figure_says_whether_it_meets_its_target(bounds, met):
    [figure] = Figure.share("Half", [True, False], **bounds)
    assert figure.met is met
    assert ("MISSED" in figure.as_line()) is not met
