"""The tests of the resonator paper's claims. claims.yaml gives each claim its test and arguments.

A claim is tested at each setting, which is a combination of the columns in `over`. `first`, `second` and
`rows` select from the claim's table, in the language of pandas' `query`. `omitted` names the settings that
the paper leaves open. If there are any, settings that disagree make a claim inconclusive, and otherwise they
refute it.
"""

import numpy as np
import pandas as pd

from episodica.report.published import published_table
from episodica.report.tables import Tables
from episodica.report.verdicts import Claim, Judgement, Verdict, not_tested
from episodica.stats import Interval

_NO_POINTS = not_tested("The config's ranges hold no point that tests it. The default config does.")
_INFERRED = "It rests on settings that the paper omits, which were inferred by matching its tables."
_CELL = ["factors", "terms"]


def exceeds(
    claim: Claim,
    tables: Tables,
    *,
    measure: str,
    first: str,
    second: str,
    over: list[str],
    margin: float,
    omitted: str = "",
) -> Judgement:
    """Test that a measure is higher in the `first` rows than in the `second`, by over `margin`."""
    table = _table(claim, tables)
    gaps = _minus(_spans(table, first, measure, over), _spans(table, second, measure, over))
    return _vote(gaps, _above(gaps, margin), _below(gaps, -margin), omitted)


def gap_grows(
    claim: Claim, tables: Tables, *, rows: str, over: list[str], margin: float, omitted: str = ""
) -> Judgement:
    """Test that attention's lead in accuracy is larger with the most factors than with the fewest."""
    table = _table(claim, tables).query(rows)
    if table.factors.nunique() < 2:
        return _NO_POINTS
    fewest, most = (
        _minus(
            *(
                _spans(table, f"rule == '{rule}' and factors == {count}", "accuracy", over)
                for rule in ("attention", "original")
            )
        )
        for count in (table.factors.min(), table.factors.max())
    )
    growth = _minus(most, fewest)
    return _vote(growth, _above(growth, margin) & (most.estimate > 0), _below(growth, -margin), omitted)


def beta_helps(
    claim: Claim, tables: Tables, *, measure: str, better: str, margin: float, omitted: str
) -> Judgement:
    """Test that each step from one beta to the next improves a measure."""
    table = _table(claim, tables)
    steps = table.beta.rank(method="dense")
    lower, higher = (
        _spans(table.assign(step=steps - shift), "beta > 0", measure, ["step", "target_space"])
        for shift in (0, 1)
    )
    gains = _minus(higher, lower) if better == "higher" else _minus(lower, higher)
    return _vote(gains, _above(gains, margin), _below(gains, -margin), omitted)


def matches(
    claim: Claim,
    tables: Tables,
    *,
    first: str,
    second: str,
    tolerance: float,
    omitted: str,
    dimension_ratio: int = 1,
) -> Judgement:
    """Test that two curves' accuracies agree, where the second has `dimension_ratio` times the dimension."""
    table, over = _table(claim, tables), ["dimension", "target_space"]
    scaled = table.assign(dimension=table.dimension * dimension_ratio)
    gaps = _minus(_spans(scaled, first, "accuracy", over), _spans(table, second, "accuracy", over))
    near = gaps.estimate.abs() <= tolerance
    return _vote(gaps, near, ~near & (_above(gaps, 0) | _below(gaps, 0)), omitted)


def bounded(
    claim: Claim,
    tables: Tables,
    *,
    measure: str,
    rows: str,
    over: list[str],
    least: float = -np.inf,
    most: float = np.inf,
    omitted: str = "",
) -> Judgement:
    """Test that a measure lies between `least` and `most`."""
    spans = _spans(_table(claim, tables), rows, measure, over)
    inside = spans.estimate.between(least, most)
    return _vote(spans, inside, ~inside, omitted)


def scene_rate(claim: Claim, tables: Tables, *, rows: str, tolerance: float) -> Judgement:
    """Test that the rate of success on scenes is within `tolerance` of the paper's."""
    rates = _spans(_table(claim, tables), rows, "success", ["positions", "beta"])
    if rates.empty:
        return _NO_POINTS
    errors = rates.estimate - claim.published
    if (errors.abs() <= tolerance).all():
        verdict = Verdict.REPRODUCED
    elif (errors > tolerance).all() or (errors < -tolerance).all():
        verdict = Verdict.NOT_REPRODUCED
    else:
        verdict = Verdict.INCONCLUSIVE
    note = (
        f"The paper omits the scene's sizes, beta and the cap. Over those tried ({len(rates)}) the rate "
        f"runs from {rates.estimate.min():.2f} to {rates.estimate.max():.2f}."
    )
    return Judgement(verdict, rates.estimate.median(), rates.low.min(), rates.high.max(), note)


def table_row(
    claim: Claim, tables: Tables, *, rows: str, measure: str, mean_error: float, worst_error: float = np.inf
) -> Judgement:
    """Test a row of Table 1 or 2. Errors in success are absolute, and those in complexity relative."""
    ours, theirs = (
        table.query(rows).set_index(_CELL)[measure]
        for table in (_table(claim, tables), published_table("resonator"))
    )
    errors = (ours - theirs if measure == "success" else ours / theirs - 1).abs().dropna()
    if errors.empty:
        return _NO_POINTS
    holds = errors.mean() <= mean_error and errors.max() <= worst_error
    factors, terms = errors.idxmax()
    worst = f"{errors.max():.3f}, at F={factors}, k={terms}"
    note = f"Over {len(errors)} cells. The largest error is {worst}. {_INFERRED}"
    return Judgement(Verdict.REPRODUCED if holds else Verdict.NOT_REPRODUCED, errors.mean(), note=note)


def cheaper(claim: Claim, tables: Tables, *, factors: int, ratio: float) -> Judgement:
    """Test that the original bipolar rule's complexity is `ratio` times attention's, in every cell."""
    table = _table(claim, tables).query(f"factors == {factors}")
    original = _spans(table, "rule == 'original' and algebra == 'bipolar'", "complexity", ["terms"])
    attention = _spans(table, "rule == 'attention'", "complexity", ["algebra", "terms"])
    logs = _minus(np.log(original.reindex(attention.index, level="terms")), np.log(attention))
    if logs.empty:
        return _NO_POINTS
    ratios = np.exp(logs.estimate)
    each = ", ".join(f"{value:.1f} ({algebra}, k={terms})" for (algebra, terms), value in ratios.items())
    verdict = Verdict.REPRODUCED if (ratios >= ratio).all() else Verdict.NOT_REPRODUCED
    note = f"It holds in {(ratios >= ratio).sum()} of {len(ratios)} cells: {each}. {_INFERRED}"
    return Judgement(verdict, *Interval(*np.exp(_mean(logs))), note)


def _table(claim: Claim, tables: Tables) -> pd.DataFrame:
    """Return the first table that the claim cites as evidence."""
    file = next(name for name in claim.evidence if name.startswith("tables/"))
    return tables[file.removeprefix("tables/").removesuffix(".csv")]


def _spans(table: pd.DataFrame, rows: str, measure: str, over: list[str]) -> pd.DataFrame:
    columns = {measure: "estimate", f"{measure}_low": "low", f"{measure}_high": "high"}
    return table.query(rows, engine="python").set_index(over)[list(columns)].rename(columns=columns)


def _minus(a: pd.DataFrame, b: pd.DataFrame) -> pd.DataFrame:
    """Subtract at the settings that both have. Margins add in quadrature, as for unpaired trials."""
    a, b = a.align(b, join="inner", axis=0)
    estimate = a.estimate - b.estimate
    low = estimate - np.hypot(a.estimate - a.low, b.high - b.estimate)
    high = estimate + np.hypot(a.high - a.estimate, b.estimate - b.low)
    return pd.DataFrame({"estimate": estimate, "low": low, "high": high})


def _mean(spans: pd.DataFrame) -> Interval:
    mean = spans.estimate.mean()
    below, above = (np.linalg.norm(spans[end] - spans.estimate) / len(spans) for end in ("low", "high"))
    return Interval(mean, mean - below, mean + above)


def _above(spans: pd.DataFrame, margin: float) -> pd.Series:
    return (spans.low > 0) & (spans.estimate > margin)


def _below(spans: pd.DataFrame, margin: float) -> pd.Series:
    return (spans.high < 0) & (spans.estimate < margin)


def _vote(spans: pd.DataFrame, holds: pd.Series, fails: pd.Series, omitted: str) -> Judgement:
    if spans.empty:
        return _NO_POINTS
    if not fails.any():
        verdict = Verdict.REPRODUCED if holds.any() else Verdict.INCONCLUSIVE
    else:
        verdict = Verdict.INCONCLUSIVE if holds.any() and omitted else Verdict.NOT_REPRODUCED
    note = f"Of the settings tried ({len(spans)}) it holds at {_where(holds)} and fails at {_where(fails)}."
    if not (holds | fails).all():
        note += " The rest are too close to call."
    return Judgement(
        verdict, *_mean(spans), f"{note} {f'The paper omits {omitted}.' if omitted else _INFERRED}"
    )


def _where(chosen: pd.Series) -> str:
    """Say at how many settings something holds and, on a curve, between which search spaces."""
    if not chosen.any() or "target_space" not in chosen.index.names:
        return str(chosen.sum())
    spaces = chosen[chosen].index.get_level_values("target_space")
    ends = dict.fromkeys(f"{space:,}" for space in (spaces.min(), spaces.max()))
    return f"{chosen.sum()} (M of {' to '.join(ends)})"
