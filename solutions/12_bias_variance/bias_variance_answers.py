import numpy as np
from scipy.special import softmax
from scipy.stats import norm


def exact_terms(L, m_train, m_test, sigma):
    miss = m_test - L.dot(m_train)
    return [miss @ miss / len(miss), np.trace(sigma**2 * L @ L.T) / len(L)]


def terms_by_output(Y, truth):
    variance = Y.var(axis=0).mean(axis=0)
    return np.mean((Y - truth) ** 2, axis=(0, 1)) - variance, variance


def ideal_outputs(x, means, sigmas, counts):
    return [softmax(norm.logpdf(each, means, sigmas) + np.log(counts)) for each in x]


ANSWERS = {
    "exact_terms": exact_terms,
    "axes_bug": terms_by_output,
    "ideal_outputs": ideal_outputs,
    "window": {"N": 85, "width": 0.075},
}
