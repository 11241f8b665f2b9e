"""Writes the reference values that statistics.test.ts checks against.

    pip install scipy statsmodels
    python scipy_cases.py > fixtures/scipy.json
"""

import json
import math
from typing import Any

import numpy as np
import scipy
import statsmodels
from scipy import stats
from statsmodels.stats.multitest import multipletests

Case = dict[str, Any]


def wilson(successes: int, total: int) -> Case:
    low, high = stats.binomtest(successes, total).proportion_ci(0.95, "wilson")
    return {"successes": successes, "total": total, "low": low, "high": high}


def mcnemar(fixed: int, broken: int) -> Case:
    return {"fixed": fixed, "broken": broken, "p": stats.binomtest(fixed, fixed + broken).pvalue}


def sign_flip(differences: list[int]) -> Case:
    test = stats.permutation_test((differences,), np.sum, permutation_type="samples", n_resamples=np.inf)
    return {"differences": differences, "p": test.pvalue}


def bonett_price(fixed: int, broken: int, total: int) -> Case:
    """SciPy has no such interval, so this is the published formula on its normal distribution."""
    up, down = (fixed + 1) / (total + 2), (broken + 1) / (total + 2)
    error = math.sqrt((up + down - (up - down) ** 2) / (total + 2))
    low, high = np.clip(stats.norm.interval(0.95, up - down, error), -1, 1)
    return {"fixed": fixed, "broken": broken, "total": total, "low": low, "high": high}


def holm(values: list[float]) -> Case:
    """SciPy has no Holm correction, so it comes from statsmodels."""
    return {"values": values, "adjusted": multipletests(values, method="holm")[1].tolist()}


def cases() -> Case:
    random = np.random.default_rng(1)
    rates = [(0, 1), (1, 1), (0, 20), (7, 20), (20, 20), (34, 50), (150, 164), (1, 5000), (742, 1319)]
    pairs = [(1, 0), (5, 0), (6, 0), (4, 4), (1, 9), (16, 0), (30, 18), (620, 540), (5100, 4900)]
    tables = [(0, 0, 10), (4, 0, 50), (16, 0, 164), (3, 9, 30), (12, 0, 12), (0, 1, 1), (620, 540, 9000)]
    families = [[0.03], [0.01, 0.04, 0.03], [0.02, 0.02, 0.9, 0.6], [1, 0.001, 0.2, 0.012, 0.0125]]
    return {
        "versions": {"scipy": scipy.__version__, "statsmodels": statsmodels.__version__},
        "wilson": [wilson(*case) for case in rates],
        "mcnemar": [mcnemar(*case) for case in pairs],
        "signFlip": [sign_flip(random.integers(-2, 5, size).tolist()) for size in range(2, 15)],
        "paired": [bonett_price(*case) for case in tables],
        "holm": [holm(case) for case in families],
    }


if __name__ == "__main__":
    print(json.dumps(cases()))
