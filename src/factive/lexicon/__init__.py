"""The shipped scores of English verbs, and what they say about each verb."""

from factive.lexicon.build import build_lexicon, build_pilots
from factive.lexicon.store import load_lexicon, load_pilots

__all__ = ["build_lexicon", "build_pilots", "load_lexicon", "load_pilots"]
