"""The right numbers reach each table. The expected ones come from NumPy and SciPy, never from our core."""

import ast
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.linalg import inv
from scipy import linalg, optimize, stats
from scipy.cluster import hierarchy

from pca_core import Matrix
from pca_core.inputs import as_input
from pca_dashboard import topics
from pca_dashboard.blocks import Table, flattened
from pca_dashboard.export.chapters import for_reporting
from pca_dashboard.project import File
from pca_dashboard.topics import biplot, data, outliers
from tests.visitor import study_of

F = pd.DataFrame
PCS, RCS, BASES = ["PC1", "PC2"], ["RC1", "RC2"], {"Covariance": False, "Correlation": True}


class Reference:
    """A textbook PCA with two kept components."""

    def __init__(self, x, standardize=True):
        self.x, self.spreads = x, x.std() if standardize else 1
        values, vectors = np.linalg.eigh(self.analysed(x).cov())
        names = [f"PC{place + 1}" for place in range(len(values))]
        self.values, vectors = pd.Series(values[::-1], names), F(vectors[:, ::-1], x.columns, names)
        loadings = vectors.mul(self.values**0.5).div(self.analysed(x).std(), axis=0)
        self.vectors, self.loadings = vectors * np.sign(loadings.sum()), loadings * np.sign(loadings.sum())
        self.shares, self.scores = self.values / self.values.sum(), self.project(x)
        self.variance = F({"Eigenvalue": self.values, "Share": self.shares, "Cumulative": self.shares.cumsum()})
        self.communalities = (self.loadings[PCS] ** 2).sum(axis=1)
        self.unit_scores = (self.scores / self.values**0.5)[PCS]

    def analysed(self, rows):
        return (rows[self.x.columns] - self.x.mean()) / self.spreads

    def project(self, rows):
        return self.analysed(rows) @ self.vectors

    def distances(self, rows):
        squares = self.project(rows) ** 2
        return F({"T²": (squares / self.values)[PCS].sum(axis=1), "Q": squares.drop(columns=PCS).sum(axis=1)})

    def needed(self, share):
        return 1 + (self.shares.cumsum() < share).sum()

    def composite(self, k=2):
        return self.scores.iloc[:, :k] @ self.shares.iloc[:k]


def sample(n, seed):
    random = np.random.default_rng(seed)
    values = random.normal(size=(n, 2)) @ [[2, 2, 2, 1, 0.3], [0, 0.3, -0.4, 2, 2]] + random.normal(size=(n, 5))
    return F(values * [1, 2, 3, 1.5, 1] + 20, [f"r{row}" for row in range(n)], list("abcde"))


# With ten rows, ten folds leave out one row each, however they are dealt.
ALL = sample(10, seed=3)
X = ALL[list("abcd")]
GROUPS = pd.Series(list("uvuuvvuvuv"), X.index)
R = Reference(X)


def found(study, *codes):
    """The tables of these topics, with every section that a report can hold."""
    study = for_reporting(study.but(added=codes))
    sections = [section for topic in topics.TOPICS if topic.code in codes for section in topic.reported(study, ".xlsx")]
    return [block for section in sections for build in section.parts for block in build(study, study.t)]


def ranks(scores):
    return scores.rank(ascending=False)


def left_out(predict, x):
    """For each basis and number of components, each row's prediction from the other rows."""

    def one(row, k, standardize):
        fit = Reference(x.drop(index=row), standardize)
        return predict(fit.scores.iloc[:, :k], fit.project(x.loc[[row]]).iloc[:, :k])

    counts = range(x.shape[1] + 1)
    return {basis: F({k: {row: one(row, k, flag) for row in x.index} for k in counts}) for basis, flag in BASES.items()}


def least_squares(x, y):
    return np.linalg.lstsq(np.column_stack([np.ones(len(x)), x]), y)[0]


def the_data():
    study = study_of(X, k=2)
    suspect = sample(40, 0)
    suspect.loc["r7", "b"] = -999
    blocks = [*data.preview(study, study.t), *data.preview(study_of(Matrix(X.cov())), study.t)]
    blocks += data.suspects(study_of(suspect), study.t)
    return [*blocks, *found(study, "data", "method")], {
        "The table as read": X,
        "The matrix as given": X.cov(),
        "Suspect cells": F({"Variable": "b", "Value": -999, "Median": suspect["b"].drop("r7").median()}, ["r7"]),
        "Means and standard deviations": F({"Mean": X.mean(), "Standard deviation": X.std(), "Variance": X.var()}),
        "Covariance matrix S": X.cov(),
        "Correlation matrix R": X.corr(),
        "Settings": lambda frame: (
            frame.loc[["Components kept", "Variables"], "Value"].tolist() == ["2", "a, b, c and d"]
        ),
    }


def adequacy():
    precision, off = inv(X.corr()), 1 - np.eye(4)
    partials = (precision**2 / np.outer(*[np.diag(precision)] * 2) * off).sum(axis=0)
    squares = (X.corr() ** 2 * off).sum()
    chi = -(10 - 1 - (2 * 4 + 5) / 6) * np.log(np.linalg.det(X.corr()))
    tests = {
        "KMO": squares.sum() / (squares + partials).sum(),
        "Bartlett's χ²": chi,
        "df": 6,
        "p": stats.chi2.sf(chi, 6),
    }
    reproduced = R.loadings[PCS] @ R.loadings[PCS].T
    return found(study_of(X, k=2), "adequacy"), {
        "KMO and Bartlett's test": F(tests, ["Value"]),
        "KMO by variable": F({"KMO": squares / (squares + partials)}),
        "Reproduced correlations": reproduced,
        "Residual correlations": (X.corr() - reproduced).where(off == 1),
    }


def components():
    """Under covariance, where loadings, eigenvectors and score coefficients differ most."""
    c = Reference(X, standardize=False)
    study = study_of(ALL, k=2, basis="covariance", supplementary=["e"])
    return found(study, "components", "variables"), {
        "Total variance explained": c.variance,
        "Loadings": c.loadings[PCS],
        "Supplementary variables": F({"e": c.scores[PCS].corrwith(ALL["e"])}).T,
        "Eigenvectors": c.vectors[PCS],
        "Score coefficients": (c.vectors / c.values**0.5)[PCS],
        "Communalities": F({"Communality": c.communalities}).join(c.loadings[PCS] ** 2),
        "Contributions": c.vectors[PCS] ** 2,
    }


def resampling():
    x = sample(200, 0)
    r, random = Reference(x), np.random.default_rng(0)
    draws = [Reference(x.iloc[random.integers(200, size=200)]) for _ in range(150)]
    noise = [np.linalg.eigvalsh(np.corrcoef(random.normal(size=(5, 200))))[::-1] for _ in range(200)]
    limits = {"Eigenvalue above 1": 1, "Broken stick": np.cumsum(1 / np.arange(5, 0, -1))[::-1]}
    limits["Parallel analysis"] = np.quantile(noise, 0.95, axis=0)
    counts = pd.Series(
        {"Cumulative 85%": r.needed(0.85)} | {rule: (r.values > at).argmin() for rule, at in limits.items()}
    )
    shares = F([draw.shares[PCS] for draw in draws]).quantile([0.025, 0.975]).set_axis(["95% from", "95% to"]).T
    agreement = F([draw.project(x)[PCS].corrwith(r.scores[PCS]).abs() for draw in draws]).quantile(0.05)
    loadings = np.array([draw.loadings * np.sign((draw.loadings * r.loadings).sum()) for draw in draws])
    low, high = (F(end, x.columns, r.values.index)[PCS] for end in np.quantile(loadings, [0.025, 0.975], axis=0))
    kept = F({"Components kept": counts, "Share of variance": [r.shares.iloc[:k].sum() for k in counts]})
    return found(study_of(x, k=2), "retention", "stability"), {
        "How many components each rule keeps": kept,
        "Stability of the components": (shares.assign(Share=r.shares, Agreement=agreement), 0.02),
        "Loadings with 95% intervals": (r.loadings[PCS].join([low.add_suffix(" from"), high.add_suffix(" to")]), 0.08),
    }


def varimax(r):
    """The turn of the plane that spreads the squared, normalized loadings most."""
    rows = r.loadings[PCS].div(r.communalities**0.5, axis=0).to_numpy()

    def turn(angle):
        return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])

    best = optimize.brute(lambda angle: -((rows @ turn(angle.item())) ** 2).var(axis=0).sum(), [(0, np.pi / 2)], Ns=50)
    return arranged(r, turn(best.item()))


def arranged(r, turn):
    pattern = r.loadings[PCS].to_numpy() @ turn
    return F((turn * np.sign(pattern.sum(axis=0)))[:, np.argsort(-(pattern**2).sum(axis=0))], PCS, RCS)


def rotations():
    turn = varimax(R)
    loadings = R.loadings[PCS] @ turn
    variances = (loadings**2).sum().to_numpy()
    after = F({"variance": variances, "%": variances / 4, "cum. %": variances.cumsum() / 4}, PCS)
    before = R.variance.set_axis(["λ", "%", "cum. %"], axis=1)
    stages = [before.add_prefix("Initial "), before[:2].add_prefix("Kept "), after.add_prefix("Rotated ")]
    is_shown = (loadings.abs() >= 0.3) | loadings.abs().eq(loadings.abs().max(axis=1), axis=0)
    return found(study_of(X, k=2, rotation="varimax", sort_loadings=True), "components", "rotation"), {
        "Total variance explained": (pd.concat(stages, axis=1).set_axis([1, 2, 3, 4]), 1e-3),
        "Rotated loadings": (loadings, 1e-3),
        "Rotated loadings, sorted": (loadings.where(is_shown).assign(Communality=R.communalities), 1e-3),
        "Rotation matrix": (turn, 1e-3),
        "Rotated scores": (R.unit_scores @ turn, 1e-3),
    }


def promax():
    loadings = R.loadings[PCS] @ varimax(R)
    rows = loadings.div(R.communalities**0.5, axis=0)
    stretch = np.linalg.lstsq(loadings, np.sign(rows) * rows**4)[0]
    turn = arranged(R, varimax(R).to_numpy() @ stretch * np.diag(inv(stretch.T @ stretch)) ** 0.5)
    axes = F(inv(turn).T, PCS, RCS)
    scores = R.unit_scores @ axes
    return found(study_of(X, k=2, rotation="promax"), "rotation"), {
        "Pattern matrix": (R.loadings[PCS] @ turn, 2e-3),
        "Structure matrix": (F({name: X.corrwith(scores[name]) for name in RCS}), 2e-3),
        "Component correlations": (scores.corr(), 2e-3),
        "Rotation matrix": (axes, 2e-3),
        "Rotated scores": (scores, 2e-3),
    }


def reliability():
    def alpha(items):
        count = items.shape[1]
        return count / (count - 1) * (1 - items.var().sum() / items.sum(axis=1).var()) if count > 1 else np.nan

    x = sample(60, 0)
    owners = Reference(x).loadings[PCS].abs().idxmax(axis=1)
    scales = {name: x.loc[:, owners == name] for name in PCS}
    rests = {item: scales[owners[item]].drop(columns=item) for item in x}
    items = {"Component": owners, "Alpha if item deleted": {item: alpha(rest) for item, rest in rests.items()}}
    items["Corrected item-total correlation"] = {item: rest.sum(axis=1).corr(x[item]) for item, rest in rests.items()}
    return found(study_of(x, k=2, alpha=True), "reliability"), {
        "Reliability of each component's items": F(
            {"Items": owners.value_counts(), "Cronbach's alpha": {name: alpha(scale) for name, scale in scales.items()}}
        ),
        "Each item's part in alpha": F(items),
    }


def rows_and_groups():
    def between(values, members):
        """The share of the sum of squares that lies between two groups of five."""
        return 10 * np.sum(values[list(members)].mean(axis=0) ** 2) / np.sum(values**2)

    study, scores, z = study_of(X.assign(g=GROUPS), k=2, group="g"), R.scores[PCS], R.analysed(X).to_numpy()
    centres, tests = (
        scores.groupby(GROUPS).mean(),
        {name: stats.linregress(GROUPS == "u", scores[name]) for name in PCS},
    )
    share = between(z, np.flatnonzero(GROUPS == "u"))
    exact = np.mean([between(z, members) >= share - 1e-12 for members in combinations(range(10), 5)])
    permanova = F({"Number of groups": 2, "Pseudo-F": 8 * share / (1 - share), "R²": share, "p": exact}, ["g"])
    blocks = [
        *found(study.but(opened=["associations"]), "biplot", "associations"),
        *biplot.scores(study, study.t, (2, 5)),
    ]
    return blocks, {
        "Scores": scores,
        "Selected rows": scores.join(X).iloc[[2, 5]],
        "Row contributions": scores**2 / (scores**2).sum(),
        "Row cos²": (scores**2).div((z**2).sum(axis=1), axis=0),
        "Group centres": centres.assign(Rows=5),
        "v-tests of the centres": centres / np.sqrt(scores.var(ddof=0) / 5 * (10 - 5) / (10 - 1)),
        "R² with each component": F({name: test.rvalue**2 for name, test in tests.items()}, ["g"]),
        "p-value with each component": F({name: test.pvalue for name, test in tests.items()}, ["g"]),
        "PERMANOVA": (permanova, [0, 1e-9, 1e-9, 0.05]),
    }


def distances():
    x = X.copy()
    x.loc["r4"] += [9, 18, 27, 9]
    r, study = Reference(x), study_of(x, k=2, new_rows=File("new.csv", "1"))
    new, every = x.iloc[:3].add([1, -1, 0, 0.5]), r.distances(x)
    study.find(None).readings[topics.new_rows.READING] = as_input(new)
    angles = {
        row: linalg.subspace_angles(r.vectors[PCS], Reference(x.drop(index=row)).vectors[PCS])[0] for row in x.index
    }
    z, scores = r.analysed(x).loc["r4"], r.scores.loc["r4"]
    t2, q = z * (r.vectors[PCS] @ (scores / r.values)[PCS]), (z - r.vectors[PCS] @ scores[PCS]) ** 2
    parts = {"Value": x.loc["r4"], "z score": z, "Share of T²": t2 / t2.sum(), "Share of Q": q / q.sum()}
    is_beyond = every["T²"] > 9**2 / 10 * stats.beta.ppf(0.95, 1, 3.5)
    return [*found(study, "outliers", "new_rows", "results"), *outliers.one_row(study, study.t, 4)], {
        "Rows beyond a limit": every[is_beyond],
        "T² and Q of every row": every,
        "Influence of rows": F({"Angle (degrees)": angles}) * 180 / np.pi,
        "Row r4, variable by variable": F(parts),
        "New rows": r.distances(new).join(r.project(new)[PCS]),
        "Data with results": x.join([r.scores[PCS], every]),
    }


def comparison():
    c = Reference(X, standardize=False)
    links = F({name: c.scores.corrwith(R.scores[name]) for name in R.scores})
    partners = links.columns[optimize.linear_sum_assignment(links.abs(), maximize=True)[1]]
    r = pd.Series([links.at[pair] for pair in zip(links.index, partners, strict=True)], links.index)
    both = {"Covariance": c, "Correlation": R}
    loadings = {"Covariance": c.loadings * np.sign(r), "Correlation": R.loadings}
    needed = {f"For {share:.0%}": [c.needed(share), R.needed(share)] for share in (0.8, 0.85, 0.9, 0.95)}
    weights = {"Covariance": X.var() / X.var().sum(), "Correlation": 0.25, "Standard deviation": X.std()}
    return found(study_of(X, k=2), "compare"), {
        "Components needed": F(needed, list(both)),
        "Eigenvalues and shares under both": pd.concat(
            [fit.variance.add_prefix(f"{basis} · ") for basis, fit in both.items()], axis=1
        ),
        "Communalities under both": F({f"{basis}, 2 kept": fit.communalities for basis, fit in both.items()}),
        "Loadings under both": pd.concat(
            [frame.iloc[:, :3].add_prefix(f"{basis} · ") for basis, frame in loadings.items()], axis=1
        ),
        "Each variable's share of the total variance": F(weights),
        "Which component pairs with which": F({"Correlation": partners, "|r|": r.abs()})[:3],
    }


def ranking():
    z, weights = R.composite(), R.vectors[PCS] @ R.shares[PCS]
    changes = {"1 component": R.composite(1), "3 components": R.composite(3)}
    changes["Scores of variance 1"] = R.unit_scores @ R.shares[PCS]
    changes["The other basis"] = Reference(X, standardize=False).composite()
    changed, equal = ranks(F(changes)), ranks(R.analysed(X).sum(axis=1))
    every = changed.assign(Rank=ranks(z))
    ends = {"Best rank": every.min(axis=1), "Worst rank": every.max(axis=1), "PC1 alone": ranks(R.scores["PC1"])}
    moves = changed.assign(**{"Equal weights": equal}).sub(ranks(z), axis=0).abs()
    panel = X.assign(Region=list("ppqqrrsstt"), Year=[2020.0, 2021.0] * 5)
    by_year = panel.assign(z=z).pivot(index="Region", columns="Year", values="z").set_axis(["2020", "2021"], axis=1)
    over_time = study_of(panel, k=2, label="Region", time="Year")
    return [*found(study_of(X, k=2), "ranking"), *topics.ranking.over_time(over_time, over_time.t)], {
        "Ranked table": R.scores[PCS].assign(**{"Score Z": z, "Rank": ranks(z)}),
        "Coefficients in the formula": R.vectors[PCS],
        "Indicators and weights": F({"Effective weight": weights, "Share of the weights": weights / weights.sum()}),
        "How far each change moves the ranks": F({"Mean move": moves.mean(), "Largest move": moves.max()}),
        "Ranks under each choice": every.assign(**ends, **{"Equal weights": equal}),
        "Composite score by Year": by_year,
        "Rank within each Year": ranks(by_year),
    }


def regression():
    y = ALL["e"]
    intercept, *slopes = least_squares(R.scores[PCS], y)
    fitted, standardized = intercept + R.scores[PCS] @ slopes, R.vectors[PCS] @ slopes
    coefficients = {"Coefficient": least_squares(X, fitted), "Standardized": [np.nan, *standardized / y.std()]}
    guesses = left_out(lambda known, row: least_squares(known, y[known.index]) @ [1, *row.iloc[0]], X)
    factors = {"Least squares": np.diag(inv(X.corr())), "Kept components": R.vectors[PCS] ** 2 @ (1 / R.values[PCS])}
    return found(study_of(ALL, k=2, response="e"), "regression"), {
        "Regression coefficients": F(coefficients | {"Least squares": least_squares(X, y)}, ["Constant", *X]),
        "The components of the predictors": R.vectors[PCS].add_suffix("′"),
        "Cross-validated error": F(
            {basis: (each.sub(y, axis=0) ** 2).mean() ** 0.5 for basis, each in guesses.items()}
        ),
        "Variance inflation factors": F(factors),
        "Fitted values": F({"Observed": y, "Fitted": fitted, "Residual": y - fitted}),
    }


def discriminant():
    def predicted(known, rows):
        """By the linear rule, with the pooled covariance of the known rows and priors from the groups' sizes."""
        groups = known.groupby(GROUPS[known.index])
        within = known - groups.transform("mean")
        pooled = within.T @ within / (len(known) - 2)
        odds = {name: len(part) * stats.multivariate_normal.pdf(rows, part.mean(), pooled) for name, part in groups}
        odds = F(odds, rows.index)
        return F({"Predicted": odds.idxmax(axis=1), "Probability": odds.max(axis=1) / odds.sum(axis=1)})

    guesses = left_out(lambda known, row: predicted(known, row).iat[0, 0] if row.size else "u", X)
    others = Reference(X[1:]).project(X)[PCS]
    confusion = pd.crosstab(GROUPS, guesses["Correlation"][2])
    with_blank = study_of(X.assign(g=GROUPS.mask(X.index == "r0")), k=2, known_groups="g")
    blank = topics.discriminant.predictions(with_blank, with_blank.t)[0]
    return [*found(study_of(X.assign(g=GROUPS), k=2, known_groups="g"), "discriminant"), blank], {
        "Confusion matrix": confusion.assign(Correct=np.diag(confusion) / 5),
        "Cross-validated accuracy": F({basis: each.eq(GROUPS, axis=0).mean() for basis, each in guesses.items()}),
        "Rows with a known group": predicted(R.scores[PCS], R.scores[PCS]).assign(Observed=GROUPS),
        "Predictions for blank groups": predicted(others[1:], others[:1]),
    }


def clustering():
    labels = pd.Series(hierarchy.fcluster(hierarchy.ward(R.scores[PCS]), 2, "maxclust"), X.index)
    labels = labels.map(ranks(labels.value_counts()).astype(int))
    return found(study_of(X, k=2, method="ward", clusters=2), "clustering"), {
        "Cluster means": X.groupby(labels).mean().T.add_prefix("Cluster ").assign(**{"All rows": X.mean()}),
        "Each row's cluster": F({"Cluster": labels}),
    }


CASES = [the_data, adequacy, components, resampling, rotations, promax, reliability, rows_and_groups, distances]
CASES += [comparison, ranking, regression, discriminant, clustering]


@pytest.fixture(scope="module")
def outcome():
    """Each case's tables and expectations, and the lines of the source that made a table."""
    lines, make = set(), Table.__init__

    def noting(*arguments, **keywords):
        caller = sys._getframe(1)
        lines.add((Path(caller.f_code.co_filename).name, caller.f_lineno))
        make(*arguments, **keywords)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Table, "__init__", noting)
        return {case: case() for case in CASES}, lines


def mismatch(frame, expected):
    """An expectation is a frame with every column of numbers, a frame and its tolerance, or a test."""
    if callable(expected):
        return not expected(frame)
    expected, tolerance = expected if isinstance(expected, tuple) else (expected, 1e-8)
    numbers, words = frame.select_dtypes("number"), frame.select_dtypes(exclude="number").filter(expected.columns)
    if set(frame.index) != set(expected.index) or {*numbers, *words} != set(expected):
        return True
    expected = expected.loc[frame.index]
    is_close = np.isclose(
        numbers.astype(float), expected[numbers.columns].astype(float), 1e-8, tolerance, equal_nan=True
    )
    return not is_close.all() or (words.to_numpy() != expected[words.columns].to_numpy()).any()


@pytest.mark.parametrize("case", CASES)
def test_each_table_has_its_expected_numbers(outcome, case):
    blocks, expected = outcome[0][case]
    tables = [block for block in flattened(blocks) if isinstance(block, Table)]
    assert {table.title for table in tables} == expected.keys()
    for table in tables:
        assert not mismatch(table.frame, expected[table.title]), (
            f"{table.title}\n{table.frame}\n{expected[table.title]}"
        )


def test_no_table_lacks_an_expectation(outcome):
    written = {
        (path.name, node.lineno)
        for path in Path(topics.__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "Table"
    }
    assert written - outcome[1] == set()
