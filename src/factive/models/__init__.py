"""Models that predict inferences from text.

The modules behind the public functions (training, prediction, evaluation, store) load without
torch, so that its absence is reported on a call and not on an import.
"""

from importlib.util import find_spec

from factive.errors import FactiveError


def require_extra() -> None:
    """Refuse to go on without the libraries that models run on."""
    if not all(map(find_spec, ("torch", "transformers", "safetensors"))):
        raise FactiveError(
            "Models need the extra factive[models], which adds torch and transformers. "
            'In a checkout of factive, run: pip install ".[models]"'
        )
