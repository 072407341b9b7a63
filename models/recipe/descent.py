"""The training loop that both networks share."""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

import torch

Batch = TypeVar("Batch")
WARM_UP = 0.04
# Where the processor multiplies 16-bit floats natively, they double the speed.
PRECISION = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def descend(
    network: torch.nn.Module, batches: Sequence[Batch], loss_of: Callable[[Batch], torch.Tensor], rate: float
) -> None:
    """AdamW on 32-bit copies of the weights, at a rate that rises and then falls linearly."""
    exact = {name: tensor.clone() for name, tensor in network.state_dict().items()}
    network.to(PRECISION)
    trained = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
    optimiser = torch.optim.AdamW([exact[name] for name in trained], rate, betas=(0.9, 0.98), fused=True)
    recent, started = torch.zeros(1), time.monotonic()
    for step, batch in enumerate(batches, 1):
        done = step / (len(batches) + 1)
        optimiser.param_groups[0]["lr"] = rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
        losses = loss_of(batch)
        losses.sum().backward()
        for name, weight in trained.items():
            exact[name].grad, weight.grad = None if weight.grad is None else weight.grad.float(), None
        torch.nn.utils.clip_grad_norm_(optimiser.param_groups[0]["params"], 1.0)
        optimiser.step()
        with torch.no_grad():
            for name, weight in trained.items():
                weight.copy_(exact[name])
        recent = recent + losses.detach() / 100
        if step % 100 == 0:
            print(
                f"{step}/{len(batches)} loss {recent.numpy().round(3)} {time.monotonic() - started:.0f} s",
                flush=True,
            )
            recent = torch.zeros(1)
    network.float().load_state_dict(exact)
