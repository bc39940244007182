"""The small network that turns an NLI encoder's features into a score, and its training."""

from collections.abc import Iterator
from math import ceil

import torch
from pydantic import BaseModel, ConfigDict, Field
from torch import Tensor, nn
from torch.nn import functional

from factive.errors import FactiveError
from factive.models.threads import side_by_side
from factive.progress import track

# A study of a hundred items would otherwise be done in twenty steps.
_FEWEST_STEPS = 300


class NliSettings(BaseModel):
    """`derived` is the number of derived everyday pairs to add for each rated item."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    derived: float = Field(0.4, ge=0, le=4)
    components: int = Field(128, ge=1, le=512)
    width: int = Field(384, ge=2, le=4096)
    dropout: float = Field(0.2, ge=0, lt=1)
    noise: float = Field(0.8, ge=0)
    weight_decay: float = Field(1.0, ge=0)
    learning_rate: float = Field(0.003, gt=0)
    batch_size: int = Field(512, ge=1)
    epochs: int = Field(20, ge=1)


def new_head(inputs: int, settings: NliSettings) -> nn.Sequential:
    """Two hidden layers, and a score between 0 and 1."""
    return nn.Sequential(
        *(nn.Linear(inputs, settings.width), nn.GELU()),
        *(nn.Linear(settings.width, settings.width // 2), nn.GELU()),
        *(nn.Linear(settings.width // 2, 1), nn.Sigmoid(), nn.Flatten(0)),
    )


def train_heads(
    inputs: Tensor, targets: Tensor, weights: Tensor, subsets: list[Tensor], settings: NliSettings
) -> nn.ModuleList:
    """One network for each subset of the rows, minimizing its weighted squared error.

    There are far more features than verbs. Noise on the inputs and strong weight decay are what
    keeps a network from learning each verb by heart.
    """
    device, size = inputs.device, min(settings.batch_size, *map(len, subsets))
    epochs = max(settings.epochs, ceil(_FEWEST_STEPS / ceil(min(map(len, subsets)) / size)))
    # Slices of one table of noise cost far less than fresh numbers at every step.
    noise = torch.randn(9 * size, inputs.shape[1], device=device) * settings.noise
    kept = functional.dropout(torch.ones(9 * size, settings.width, device=device), settings.dropout)

    def descend(head: nn.Sequential, rows: Tensor, random: torch.Generator) -> Iterator[None]:
        """Train `head`, pausing after each epoch."""
        optimizer = torch.optim.AdamW(
            head.parameters(), weight_decay=settings.weight_decay, fused=True
        )
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimizer, settings.learning_rate, epochs * ceil(len(rows) / size), pct_start=0.15
        )
        first, rest = head[:2], head[2:]
        while True:
            for batch in rows[torch.randperm(len(rows), generator=random)].split(size):
                start = int(torch.randint(8 * size, (), generator=random))
                drawn = slice(start, start + len(batch))
                outputs = rest(first(inputs[batch].add_(noise[drawn])) * kept[drawn])
                loss = (weights[batch] * (outputs - targets[batch]).square()).mean()
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
                schedule.step()
            yield

    heads = [new_head(inputs.shape[1], settings).to(device) for _ in subsets]
    # With a generator for each, the order in which threads run changes nothing.
    generators = [torch.Generator().manual_seed(int(torch.randint(2**31, ()))) for _ in subsets]
    descents = list(map(descend, heads, subsets, generators))
    for _ in track(range(epochs), "Training"):
        list(side_by_side(next, descents, device))
    # Stored weights have 16 bits, and a model must score alike before and after it is saved.
    trained = nn.ModuleList(heads).cpu().half().float().requires_grad_(False)
    if not all(parameter.isfinite().all() for parameter in trained.parameters()):
        raise FactiveError("Training diverged. Set a lower learning_rate.")
    return trained
