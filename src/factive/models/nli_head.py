"""The small network that turns an NLI encoder's features into a score, and its training."""

from math import ceil

import torch
from pydantic import BaseModel, ConfigDict, Field
from torch import Tensor, nn

from factive.errors import FactiveError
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
        *(nn.Linear(inputs, settings.width), nn.GELU(), nn.Dropout(settings.dropout)),
        *(nn.Linear(settings.width, settings.width // 2), nn.GELU()),
        *(nn.Linear(settings.width // 2, 1), nn.Sigmoid(), nn.Flatten(0)),
    )


def train_head(
    inputs: Tensor, targets: Tensor, weights: Tensor, rows: Tensor, settings: NliSettings
) -> nn.Sequential:
    """Minimize the weighted squared error on `rows`.

    There are far more features than verbs. Noise on the inputs and strong weight decay are what
    keeps the network from learning each verb by heart.
    """
    head = new_head(inputs.shape[1], settings).to(inputs.device)
    size = min(settings.batch_size, len(rows))
    steps_an_epoch = ceil(len(rows) / size)
    epochs = max(settings.epochs, ceil(_FEWEST_STEPS / steps_an_epoch))
    optimizer = torch.optim.AdamW(head.parameters(), weight_decay=settings.weight_decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, settings.learning_rate, epochs * steps_an_epoch, pct_start=0.15
    )
    # Slices of one table of noise cost far less than fresh numbers at every step.
    noise = torch.randn(9 * size, inputs.shape[1], device=inputs.device) * settings.noise
    for _ in track(range(epochs), "Epochs"):
        for batch in rows[torch.randperm(len(rows))].split(size):
            start = int(torch.randint(8 * size, ()))
            outputs = head(inputs[batch].add_(noise[start : start + len(batch)]))
            loss = (weights[batch] * (outputs - targets[batch]).square()).mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
    # Stored weights have 16 bits, and a model must score alike before and after it is saved.
    head.half().float().eval().requires_grad_(False)
    if not all(parameter.isfinite().all() for parameter in head.parameters()):
        raise FactiveError("Training diverged. Set a lower learning_rate.")
    return head
