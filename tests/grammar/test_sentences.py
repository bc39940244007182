import re
from itertools import product

import pandas as pd
import pytest

from factive import FactiveError, Placeholders, add_sentences, sentence_pair
from factive.grammar import FRAMES, INFERENCES, PLACEHOLDER_SETS, parse_frame

NOT = "negative"
KIM = Placeholders("Kim", "Lee", "the trains", "be late", "give up", "own a car")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (
            ("find_out", "that S", "belief", NOT),
            "A didn't find out that C happened. A believed that C happened.",
        ),
        (
            ("fess up", "to NP that S", "desire", "positive", NOT, "object"),
            "A fessed up to B that C happened. B didn't want C to have happened.",
        ),
        (
            ("surprise", "be V that S", "veridicality", NOT, NOT),
            "A wasn't surprised that C happened. C didn't happen.",
        ),
        (
            ("think", "that S[+future]", "negraising", NOT, "positive", "", "present", "first"),
            "I don't think that C will happen. I think that C won't happen.",
        ),
        (
            ("want", "for NP to VP", "negraising", NOT, "positive", "", "present"),
            "A doesn't want for C to happen. A wants for C not to happen.",
        ),
        (
            ("tell", "NP to VP", "desire", "positive", "positive", "subject"),
            "A told B to do C. A wanted B to do C.",
        ),
        (
            ("tell", "NP to VP", "desire", "positive", "positive", "object"),
            "A told B to do C. B wanted to do C.",
        ),
        (("promise", "NP to VP"), "A promised B to do C. A did C."),
        (("be_glad", "that S", "veridicality", NOT), "A wasn't glad that C happened. C happened."),
    ],
)
def test_sentences(arguments, expected):
    assert " ".join(sentence_pair(*arguments, placeholders="letters")) == expected


@pytest.mark.parametrize(
    ("words", "frame", "inference", "expected"),
    [
        (
            "someone",
            "that S",
            "veridicality",
            "Someone knew that something happened. That thing happened.",
        ),
        (
            KIM,
            "that S",
            "desire",
            "Kim knew that the trains were late. Kim wanted the trains to have been late.",
        ),
        (KIM, "to VP", "belief", "Kim knew to give up. Kim believed that they would give up."),
        (KIM, "to VP[-eventive]", "veridicality", "Kim knew to own a car. Kim owned a car."),
        (
            Placeholders("My parents", clause_subject="A guest", clause_verb="left early"),
            "be V that S",
            "desire",
            "My parents were known that a guest left early. "
            "My parents wanted the guest to have left early.",
        ),
        (
            Placeholders("Kim", clause_subject="the sheep [plural]", clause_verb="Was ill"),
            "that S",
            "veridicality",
            "Kim knew that the sheep were ill. The sheep were ill.",
        ),
    ],
)
def test_placeholders(words, frame, inference, expected):
    assert " ".join(sentence_pair("know", frame, inference, placeholders=words)) == expected


def test_they_is_not_used_where_it_could_be_either_person():
    words = Placeholders(subject_again="they")
    alone, beside_another = (
        sentence_pair("warn", frame, "belief", placeholders=words)[1]
        for frame in ("NP V that S", "NP V NP that S")
    )
    assert alone.startswith("They believed")
    assert beside_another.startswith("The first person believed")


@pytest.mark.parametrize("words", [*PLACEHOLDER_SETS, "dataset", KIM])
def test_every_condition_gives_its_own_well_formed_pair(words):
    polarities = ("positive", NOT)
    for frame, inference in product(FRAMES, INFERENCES):
        conditions = list(
            product(polarities, polarities, [""], ("past", "present"), ("third", "first"))
        )
        pairs = [
            sentence_pair("tell", frame, inference, *c, placeholders=words) for c in conditions
        ]
        assert len(set(pairs)) == len(pairs)
        for (polarity, *_), pair in zip(conditions, pairs, strict=True):
            assert all(re.fullmatch(r"[A-Z][A-Za-z']*( [A-Za-z']+)+\.", text) for text in pair)
            assert bool(re.search("n't|not", pair[0].replace("another", ""))) == (polarity == NOT)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("that s", "NP V that S"),
        ("NP that S", "NP V NP that S"),
        ("V NP to VP", "NP V NP to VP[+eventive]"),
        ("NP was Ved that S", "NP be V that S"),
        ("np v that s [+future]", "NP V that S[+future]"),
    ],
)
def test_frames_as_typed(typed, name):
    assert parse_frame(typed).name == name


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sentence_pair("know", "NP V taht S"), "Did you mean 'NP V that S'"),
        (lambda: sentence_pair("know", inference="beleif"), "Did you mean 'belief'"),
        (lambda: sentence_pair("know", inference="belief", target="object"), "has no object"),
        (lambda: sentence_pair(" "), "verb is empty"),
        (lambda: sentence_pair("know", placeholders="letter"), "Did you mean 'letters'"),
        (lambda: Placeholders(subject=" "), "subject is empty"),
        (lambda: Placeholders(clause_verb="had left"), "Start it with the main verb"),
        (lambda: Placeholders(clause_verb="can swim"), "Start it with the main verb"),
        (lambda: Placeholders(clause_verb="didn't come"), "Start it with the main verb"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(FactiveError, match=message):
        call()


def test_a_table_takes_defaults_for_what_it_lacks():
    rows = pd.DataFrame({"verb": "like", "frame": "that S", "polarity": [NOT, None]})
    assert add_sentences(rows, "letters")["antecedent"].tolist() == [
        "A didn't like that C happened.",
        "A liked that C happened.",
    ]
