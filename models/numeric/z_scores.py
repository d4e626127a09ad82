"""Cosine Delta's algebra. Z-scores are dense, so they are held as sparse rates in standard deviations and a centre.

Each product is expanded into a sum over the words that a text has.
"""

import numpy as np
from scipy.sparse import csr_array, issparse

from .kernel import Array


def lengths(scaled: csr_array, centre: Array) -> Array:
    """Of the rows of `scaled - centre`."""
    return np.sqrt(np.maximum(scaled.power(2).sum(axis=1) - 2 * (scaled @ centre) + centre @ centre, 1e-12))


def projections(scaled: csr_array, centre: Array, columns: Array | csr_array) -> Array:
    """The unit rows of `scaled - centre`, times `columns`. For unit columns these are cosines."""
    products = scaled @ columns
    products = products.toarray() if issparse(products) else products
    return (products - centre @ columns) / lengths(scaled, centre)[:, None]
