"""The training loop of the encoder and the reader."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import torch

from bddassist.tuning.progress import shown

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
    recent = torch.zeros(1)
    for step, batch in enumerate(bar := shown(batches, "Training"), 1):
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
        recent = recent + (losses.detach() - recent) / min(step, 1 + len(batches) // 20)
        bar.set_postfix_str(f"loss {recent.numpy().round(3)}", refresh=False)
    network.float().load_state_dict(exact)
