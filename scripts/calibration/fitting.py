"""Fitting the calibration's parameters to scored cases."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from quillprint.models.calibration.parameters import Networks, Parameters
from quillprint.models.calibration.policy import TELLING

from ..network import Form, fit_network, logistic_loss
from .examples import Claims, Leaders
from .fusion import compare, fit_fusion
from .scoring import ScoredCase


def fit(cases: Sequence[ScoredCase], form: Form) -> Parameters:
    lone = [case.by_method(seed) for seed, case in enumerate(cases[::2]) if case.profile.authors > 1]
    fusion = fit_fusion(cases, lone)
    compared, lone_compared = ([compare(case, fusion) for case in group] for group in (cases, lone))
    shifts = [
        comparison.reference_shift(case.trials)
        for case, comparison in zip(cases, compared, strict=True)
        if case.profile.authors > case.profile.candidates + 1
        and "other reference" not in case.pool
        and case.pool != "genres"
    ]
    return Parameters(
        fusion,
        fit_networks(Leaders.of(cases, compared), Claims.of(cases, compared), form),
        fit_networks(Leaders.of(lone, lone_compared), Claims.of(lone, lone_compared), replace(form, members=1)),
        float(np.quantile(shifts, 0.95)),
    )


def fit_networks(leaders: Leaders, claims: Claims, form: Form) -> Networks:
    weights, simple = leaders.weights / leaders.weights.sum(), replace(form, hidden=0, members=1)
    tried = {bend: fit_network(leaders.inputs, leaders.loss(weights, bend), 2, simple) for bend in (0.03, 0.1, 0.3)}
    bend = min(tried, key=lambda bend: leaders.loss(weights, bend)(tried[bend](leaders.inputs))[0])
    open_set = fit_network(leaders.inputs, leaders.loss(weights, bend), 2, form)
    claim = fit_network(claims.inputs, claims.loss(claims.weights / claims.weights.sum()), 1, form)

    doubted = claim(claims.inputs)[:, 0] <= -TELLING * np.log(10)
    by_truth = np.column_stack([claims.true, ~claims.true]) * (claims.weights * claims.usual)[:, None]
    by_truth /= by_truth.sum(axis=0)
    before = {name: claims.inputs[name] for name in claims.before_reading}
    rates_form = replace(form, hidden=4, members=1, linear_penalty=form.linear_penalty / 4)
    error_rates = fit_network(before, lambda outputs: logistic_loss(outputs, doubted[:, None], by_truth), 2, rates_form)
    stated, pools = expit(error_rates(before)[:, 0]), np.unique(claims.pools, return_inverse=True)[1]
    found, expected = (np.bincount(pools, values * (claims.true & claims.usual)) for values in (doubted, stated))
    factors = np.abs(np.log((found + 0.5) / (expected + 0.5)))[expected >= 3]
    return Networks(open_set, claim, error_rates, bend, float(np.exp(np.quantile(factors, 0.9))))
