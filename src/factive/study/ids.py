"""Item ids that depend on nothing but the item."""

import hashlib
import re

# What survives a URL, an Ibex item type and a spreadsheet.
SAFE_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,99}")


def item_id(label: str, *content: str) -> str:
    """A readable `label` and a digest of the content, so an id never comes to mean other words."""
    digest = hashlib.blake2s("\x1f".join(content).encode(), digest_size=5).hexdigest()
    return f"{re.sub('[^a-z0-9]+', '_', label.casefold()).strip('_')[:40] or 'item'}_{digest}"
