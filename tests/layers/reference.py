"""The papers' equations as plain loops, in float64, for one sentence with no padding.

Each function takes the layer's weights by name, then its inputs, then its options.
"""

import math

import numpy as np


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def softmax(scores):
    powers = np.exp(np.array(scores) - max(scores))
    return powers / powers.sum()


def normalize(weights, normalization):
    if normalization == "softmax":
        return softmax(weights)
    return np.array(weights) / (sum(weights) or 1)


def distances(aspect_mask):
    """ATN eq. 4."""
    left, right = np.flatnonzero(aspect_mask)[[0, -1]]
    return [
        left - i if i < left else 0 if i <= right else i - right for i in range(len(aspect_mask))
    ]


def position_embedding(w, aspect_mask, *, max_distance, **_):
    return [np.array([w["embeddings"][min(d, max_distance)] for d in distances(aspect_mask)])]


def bilinear_attention(w, words, query, bias):
    """ATN eq. 5-6, with their scalar bias, which must make no difference."""
    scores = [h @ w["kernel"] @ query + 0.7 + b for h, b in zip(words, bias, strict=True)]
    return [softmax(scores)]


def guidance(w, attention, teacher_attention, aspect_mask, *, normalization, decay):
    """ATN eq. 10-11 and the loss below eq. 13."""
    near = []
    for alpha, distance in zip(teacher_attention, distances(aspect_mask), strict=True):
        if decay == "exponential":
            near.append(alpha / 2.0 ** (distance - 1))
        else:
            near.append(0.0 if distance == 0 else alpha * (1 - distance / len(attention)))
    pairs = zip(normalize(near, normalization), attention, strict=True)
    return [np.array(sum(-delta * math.log(beta) for delta, beta in pairs))]


def fusion(w, attention, teacher_attention, *, normalization):
    """ATN eq. 15-17."""
    mixed = []
    for alpha, beta in zip(teacher_attention, attention, strict=True):
        gate = sigmoid(w["gate"] @ [alpha, beta])
        mixed.append(gate * alpha + (1 - gate) * beta)
    return [normalize(mixed, normalization)]


def interactive_attention(w, context, aspect, context_bias, *, key_dim):
    """IACapsNet eq. 7-14."""
    context_query = sum(context) / len(context) @ w["context_query"]
    aspect_query = sum(aspect) / len(aspect) @ w["aspect_query"]
    to_context = [(h @ w["context_key"]) @ aspect_query / math.sqrt(key_dim) for h in context]
    to_aspect = [(h @ w["aspect_key"]) @ context_query / math.sqrt(key_dim) for h in aspect]
    return [softmax(to_context + context_bias), softmax(to_aspect)]


def primary_capsules(w, words, *, num_types, pose_dim, kernel_size):
    """IACapsNet section 3.3; a window that leaves the sentence sees zeros."""
    poses, activations = [], []
    for n in range(len(words)):
        channels = w["bias"].copy()
        for k in range(kernel_size):
            seen = n + k - (kernel_size - 1) // 2
            if 0 <= seen < len(words):
                channels += words[seen] @ w["kernel"][k]
        poses.append(channels[:-num_types].reshape(num_types, pose_dim))
        activations.append(sigmoid(channels[-num_types:]))
    return [np.array(poses), np.array(activations)]


def input_capsules(poses, activations, attention):
    """Algorithm 1, lines 3-5: each capsule's type, its pose and its attended activation."""
    words, types = activations.shape
    kinds = [t for _ in range(words) for t in range(types)]
    flat = [poses[n, t] for n in range(words) for t in range(types)]
    a = [activations[n, t] * attention[n] for n in range(words) for t in range(types)]
    return kinds, flat, np.array(a)


def by_word(sent, words):
    return np.array([rows.sum(axis=0) for rows in np.split(sent, words)])


def em_routing(
    w, poses, activations, attention, *, num_capsules, iterations, variance_floor=0.1, **_
):
    """IACapsNet eq. 1-6 and Algorithm 1."""
    kinds, flat, a_in = input_capsules(poses, activations, attention)
    inputs, outputs, side = range(len(flat)), range(num_capsules), math.isqrt(poses.shape[-1])
    vote = {
        (i, j): (flat[i].reshape(side, side) @ w["kernel"][kinds[i], j]).ravel()
        for i in inputs
        for j in outputs
    }
    r = np.full((len(flat), num_capsules), 1 / num_capsules)
    for _ in range(iterations):
        sent = r * a_in[:, None]
        mean, variance, logits = [], [], []
        for j in outputs:
            total = sum(sent[i, j] for i in inputs)
            mean.append(sum(sent[i, j] * vote[i, j] for i in inputs) / total)
            spread = sum(sent[i, j] * (vote[i, j] - mean[j]) ** 2 for i in inputs) / total
            variance.append(spread + variance_floor)
            cost = [(w["beta_u"][j] + math.log(sigma)) * total for sigma in np.sqrt(variance[j])]
            logits.append(math.exp(w["log_inverse_temperature"]) * (w["beta_a"][j] - sum(cost)))
        for i in inputs:
            for j in outputs:
                exponent = -sum((vote[i, j] - mean[j]) ** 2 / (2 * variance[j]))
                density = math.exp(exponent) / math.sqrt(np.prod(2 * math.pi * variance[j]))
                r[i, j] = sigmoid(logits[j]) * density
            r[i] /= r[i].sum()
    return [np.array(mean), sigmoid(np.array(logits)), np.array(logits), by_word(sent, len(poses))]


def cosine_routing(w, poses, activations, attention, *, num_capsules, iterations):
    """Sabour et al. 2017, with the cosine as the agreement (IACapsNet section 4.4)."""
    kinds, flat, a_in = input_capsules(poses, activations, attention)
    inputs, outputs, norm = range(len(flat)), range(num_capsules), np.linalg.norm
    vote = {(i, j): flat[i] @ w["kernel"][kinds[i], :, j] for i in inputs for j in outputs}
    b = np.zeros((len(flat), num_capsules))
    for _ in range(iterations):
        sent = np.array([a_in[i] * softmax(b[i]) for i in inputs])
        squashed = []
        for j in outputs:
            s = sum(sent[i, j] * vote[i, j] for i in inputs)
            squashed.append(norm(s) ** 2 / (1 + norm(s) ** 2) * s / norm(s))
            for i in inputs:
                b[i, j] += vote[i, j] @ squashed[j] / (norm(vote[i, j]) * norm(squashed[j]))
    lengths = norm(squashed, axis=-1)
    return [np.array(squashed), lengths, np.log(lengths / (1 - lengths)), by_word(sent, len(poses))]


def spread_loss(true, activations, margin):
    """IACapsNet eq. 15."""
    others = [a for k, a in enumerate(activations) if k != true]
    return sum(max(0, margin - (activations[true] - a)) ** 2 for a in others)
