"""What participants read, unless the study says otherwise."""

QUESTION = "If the first sentence is true, how likely is it that the second is true?"
LABELS = ("extremely unlikely", "extremely likely")
YES_NO_QUESTION = "If the first sentence is true, is the second one true?"
ACCEPTABILITY_QUESTION = "How natural does the first sentence sound?"

CONSENT = """\
This is a research study of how people understand sentences. Taking part is voluntary, and you
may stop at any time by closing this page. We store your answers and how long they took, and may
publish them without anything that identifies you.

By continuing, you confirm that you are at least 18 years old and agree to take part."""

INSTRUCTIONS = """\
You will see two sentences at a time. Suppose that the first one is true, and tell us what you
would conclude about the second one.

The sentences may be vague on purpose, and words like "not" matter, so read each one closely.
Often there is no single right answer: go by your own sense of English, and use the middle of the
scale when the first sentence tells you nothing either way."""
