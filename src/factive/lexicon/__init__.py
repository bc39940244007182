"""The shipped scores of English verbs, and what they say about each verb."""

import lazy_loader

# Loading on first use spares a look-up the import of the normalization, which building needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
