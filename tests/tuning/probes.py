"""Looks at the networks from inside the training process, since torch must not meet FAISS."""

import sys

from bddassist.tuning import worker


def vectors_before_and_after_training(shipped, batches, texts, folder):
    from bddassist.tuning.networks import encoder
    from bddassist.tuning.networks.contrast import Pooled

    model = encoder.restored(shipped).eval()
    before = Pooled(model).embed(texts).detach().numpy()
    encoder.restored = lambda _: model
    worker.train_encoder(shipped, batches, folder)
    return before, Pooled(model).embed(texts).detach().numpy()


def odds_after_training(base, examples, answers, file):
    """What peft makes of the first prompt with the adapter that is written, once that is made stronger."""
    import torch

    from bddassist.tuning.networks import lora

    write, odds = lora.write_adapter, []

    def look_and_write(network, file):
        with torch.no_grad():
            for name, weight in network.named_parameters():
                if (
                    "q_proj.lora_B" in name or "k_proj.lora_B" in name
                ):  # whose rows llama.cpp orders differently
                    weight.normal_(0, 0.3)
            logits = network.eval()(torch.tensor([examples[0][0]], device=network.device)).logits
        odds.extend(logits[0, -1, answers].float().softmax(0).tolist())
        write(network, file)

    lora.write_adapter = look_and_write
    worker.train_adapter(base, examples, file)
    assert "faiss" not in sys.modules and sys.modules["huggingface_hub.constants"].HF_HUB_OFFLINE
    return odds
