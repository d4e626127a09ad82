"""Scoring the calibration on whole pools that were left out of its fit."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from quillprint.models.calibration.open_set import bent
from quillprint.models.calibration.parameters import Networks
from quillprint.models.calibration.policy import OUTSIDER_PRIOR
from quillprint.models.numeric.arrays import owners
from quillprint.models.options import Options

from ..network import Form
from .examples import Claims, Leaders
from .fitting import fit_networks
from .fusion import compare, fit_fusion
from .scoring import OUTSIDER, ScoredCase

LEFT_OUT_TOGETHER = (
    ("essays-es", "novels-de", "passages-de", "novels-pt", "fanfiction-en", "fanfiction-fr", "sms-en"),
    ("blogs-en", "novels-fr", "novels-pl", "fanfiction-es", "books-en"),
    ("novels-en", "novels-es", "plays-en", "news-en", "fanfiction-it", "fanfiction-pl", "mail-en", "pan11", "genres"),
)


def validate(cases: Sequence[ScoredCase], form: Form) -> None:
    table = {}
    for pools in LEFT_OUT_TOGETHER:
        seen = [case for case in cases if not any(pool in case.pool for pool in pools)]
        fusion = fit_fusion(seen, [case.by_method(0) for case in seen[:50] if case.profile.authors > 1])
        compared = [compare(case, fusion) for case in seen]
        networks = fit_networks(Leaders.of(seen, compared), Claims.of(seen, compared), form)
        for pool in pools:
            if unseen := [case for case in cases if case.pool == pool and case.plain and case.profile.authors <= 25]:
                compared = [compare(case, fusion) for case in unseen]
                table[pool] = of_leaders(networks, Leaders.of(unseen, compared)) | of_claims(
                    networks, Claims.of(unseen, compared)
                )
    table["mean"] = {key: np.nanmean([row[key] for row in table.values()]) for key in next(iter(table.values()))}
    for pool, row in table.items():
        print(f"{pool:14}", "  ".join(f"{key} {value:.3f}" for key, value in row.items()))


def of_leaders(networks: Networks, leaders: Leaders) -> dict[str, float]:
    log_ratio, log_sharpness = networks.open_set(leaders.inputs).T
    odds = np.exp(-bent(leaders.behind * np.exp(log_sharpness)[owners(leaders.choices.bounds)], networks.bend))
    inside = expit(log_ratio - np.log(OUTSIDER_PRIOR / (1 - OUTSIDER_PRIOR)))
    top, outsider = inside / np.add.reduceat(odds, leaders.choices.bounds[:-1]), leaders.authors == OUTSIDER
    right = ~outsider & (leaders.behind[leaders.choices.true] == 0)
    true = np.where(outsider, 1 - inside, top * odds[leaders.choices.true])
    named = top >= Options().min_probability
    return {
        "leader": right[~outsider].mean(),
        "named": (right & named)[~outsider].mean(),
        "right": right[named].mean() if named.sum() >= 10 else np.nan,
        "auc": roc_auc_score(~outsider, inside),
        "ece": np.abs(np.bincount((top * 10).astype(int), top - right)).sum() / len(top),
        "log_loss": -np.log(np.maximum(true, 1e-4)).mean(),
    }


def of_claims(networks: Networks, claims: Claims) -> dict[str, float]:
    ratios, figures = networks.claim(claims.inputs)[:, 0], {}
    for name, kind in ("alone", claims.inputs["alone"] == 1), ("class", claims.inputs["alone"] == 0):
        true, false = (ratios[kind & claims.usual & truth] for truth in (claims.true, ~claims.true))
        costs = [np.logaddexp(0, wrong).mean() if len(wrong) else np.nan for wrong in (-true, false)]
        figures[f"{name}_cllr"] = sum(costs) / 2 / np.log(2)
        figures[f"{name}_doubted"] = (true <= -np.log(10)).mean() if len(true) else np.nan
    return figures
