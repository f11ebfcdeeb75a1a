"""The role-former as its equations read: padded lines, real vectors, and a binding for every pair of words.

Tests check the tuned model against it, and the benchmark times it. It borrows the tuned model's weights.
"""

import math

import torch
from torch.nn.functional import normalize
from torch.nn.utils.rnn import pad_sequence


def bind(a, b):
    return torch.fft.irfft(torch.fft.rfft(a) * torch.fft.rfft(b), a.shape[-1])


def entropy(weights):
    """Eq. 11."""
    return -(weights * weights.clamp_min(1e-30).log()).sum(-1) / math.log(weights.shape[-1])


def literal(model, lines):
    """For the real words: each level's vectors, the reconstruction, and each block's mean entropy."""
    recipe, balanced = model.recipe, model.recipe.variant == "balanced"
    encodings = pad_sequence([torch.from_numpy(line).float() for line in lines], batch_first=True)
    real = torch.arange(encodings.shape[1]) < torch.tensor([[len(line)] for line in lines])
    pairs = real[:, :, None] & real[:, None]
    pools = [torch.from_numpy(pool) for pool in model.pools]

    x = model.first(encodings - model.centre).softmax(-1) @ pools[0]
    if balanced:
        x = normalize(x - pools[0].mean(0), dim=-1)
    levels, entropies = [x[real]], []
    for block, pool, hidden in zip(model.blocks, pools[1:], recipe.hidden, strict=True):
        q, k, v = block(model.gain * x).split([hidden, hidden, len(pool)], dim=-1)  # Eqs. 2-5
        weights = ((q @ k.mT)[..., None] * v[:, :, None]).softmax(-1)  # Eq. 6, indexed by line, i, j, role
        relation = weights @ pool  # Eq. 7
        word = x[:, None] if recipe.equation_8 == "as printed" else x[:, :, None]
        bind_sum = bind(word, relation) / recipe.alpha + word / recipe.beta + relation / recipe.beta  # Eq. 9
        x = (bind_sum * pairs[..., None]).sum(2)  # Eq. 8
        if balanced:
            x = normalize(x, dim=-1)
        levels.append(x[real])
        entropies.append(entropy(weights)[pairs].mean())
    return levels, model.output_activation(model.output_layer(model.gain * x))[real], entropies
