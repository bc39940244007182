"""A verb's profile: from people's ratings where the lexicon has them, else from the model."""

import pandas as pd

import factive
from factive.lexicon import load_lexicon
from factive.lexicon.lookup import VerbProfile, look_up


def profile_verb(verb: str, frame: str | None = None, *, predict: bool = False) -> VerbProfile:
    """Profile a verb, in any form or case, in all its rated frames or in one `frame`.

    The model predicts the scores of a verb or frame that nobody rated, and the profile says so.
    What looks like a typo of a rated verb is refused with suggestions. `predict` asks the model
    in any case.
    """
    return look_up(verb, frame, load_lexicon(sentences=False), _predict, predict)


def _predict(pairs: pd.DataFrame) -> pd.DataFrame:
    # Naming factive.predict imports the model, which a rated verb must not wait for.
    return factive.predict(pairs)
