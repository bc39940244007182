"""English sentences from a verb, a frame and placeholders. Importing this loads no library."""

from factive.grammar.frames import FRAMES, Frame, parse_frame
from factive.grammar.placeholders import PLACEHOLDER_SETS, Placeholders
from factive.grammar.sentences import INFERENCES, add_sentences, sentence_pair
from factive.grammar.verbs import verb_lemma

__all__ = [
    "FRAMES",
    "INFERENCES",
    "PLACEHOLDER_SETS",
    "Frame",
    "Placeholders",
    "add_sentences",
    "parse_frame",
    "sentence_pair",
    "verb_lemma",
]
