"""What the bootstrap says: which components can be interpreted alone, and how sure their figures are."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pca_core.diagnostics.stability import STABLE, Stability, bootstrap
from pca_core.errors import Message
from pca_dashboard.blocks import Block, Figure, Table, Text, components_note, strongest, strongest_note
from pca_dashboard.figures.palette import BASIS_COLOURS
from pca_dashboard.marks import Axis, Chart, Line, Points, segments
from pca_dashboard.project import choice, options
from pca_dashboard.solution import Solution
from pca_dashboard.study import Progress, Study
from pca_dashboard.topics.topic import LongWork, Section, Topic, has_rows
from pca_dashboard.wording import Translator

MOST_COMPONENTS, MOST_DRAWN = 10, 30
ROWS_PER_VARIABLE = 5


@options
class Options:
    interval_of: str = choice("PC1", Message("Component"), is_stated=False)


def assessed(study: Study) -> list[str]:
    return list(study.result.components[: min(study.k, MOST_COMPONENTS)])


def resampled(study: Study, progress: Progress | None = None) -> Stability:
    return study.about_result(bootstrap, len(assessed(study)), progress=progress)


def shares(study: Study, t: Translator) -> list[Block]:
    result, found, agreement = study.result, resampled(study), t("Agreement")
    frame = pd.DataFrame(
        {
            t("Share"): result.proportion[found.shares.index],
            t("95% from"): found.shares["low"],
            t("95% to"): found.shares["high"],
            agreement: found.agreement,
            t("Mixes with"): found.rivals.where(~found.stable, ""),
        }
    )
    notes = [
        t(
            "From {draws:,} resamples of the rows. In 95% of them, a component's correlation with the original one is "
            "at least its agreement. An agreement of {stable} or more counts as stable.",
            draws=found.draws,
            stable=STABLE,
        ),
        t("The rows are drawn in 1,000 random bundles.") if found.bundled else "",
    ]
    notes.append(components_note(len(frame), study.k, t))
    table = Table(t("Stability of the components"), frame, ".1%", {agreement: ".3f"}, t.sentences(*notes))
    rough = t("With fewer than five rows for each variable, shares come out too high and intervals are rough.")
    few_rows = len(result.values) < ROWS_PER_VARIABLE * len(result.variables)
    return [Text(_verdict(found, t)), *([Text(rough, "advice")] if few_rows else []), table]


def picture(study: Study, t: Translator) -> list[Block]:
    chosen = study.of(Options).interval_of
    component = chosen if chosen in assessed(study) else "PC1"
    every, lows, highs = (frame[component] for frame in _intervals(study))
    loadings = every.iloc[strongest(every.abs(), MOST_DRAWN)].sort_values(ascending=False)
    low, high = lows[loadings.index].to_numpy(), highs[loadings.index].to_numpy()
    colour, places = BASIS_COLOURS[study.result.basis], np.arange(len(loadings))
    hover = [f"{name}: {a:.3f} – {b:.3f}" for name, a, b in zip(loadings.index, low, high, strict=True)]
    spans = Line(segments(np.column_stack([low, places]), np.column_stack([high, places])), colour)
    dots = Points(np.column_stack([loadings, places]), colour, size=1.1, hover=hover)
    chart = Chart(
        [spans, dots],
        Axis(t("Loading on {name}", name=component), low=-1.05, high=1.05, zero_line=True),
        Axis(names=loadings.index.tolist()),
    )
    notes = [t("Where a line crosses zero, even the sign of the loading is unsure.")]
    notes.append(strongest_note(len(loadings), len(every), t))
    title = t("Loadings on {name}, with 95% intervals", name=component)
    return [Figure(title, chart, t.sentences(*notes))]


def loadings(study: Study, t: Translator) -> list[Block]:
    (every, lows, highs), columns = _intervals(study), {}
    for name in lows:
        columns[name] = every[name]
        columns[t("{name} from", name=name)], columns[t("{name} to", name=name)] = lows[name], highs[name]
    return [Table(t("Loadings with 95% intervals"), pd.DataFrame(columns))]


def _intervals(study: Study) -> list[pd.DataFrame]:
    """The loadings, and the two ends of their intervals."""
    found, solution = resampled(study), Solution(study.result)
    return [solution.signed(frame) for frame in (study.result.loadings, found.low, found.high)]


def _verdict(found: Stability, t: Translator) -> str:
    stable, unstable = found.stable.index[found.stable].tolist(), found.stable.index[~found.stable].tolist()
    return t.sentences(
        t("{names} {names:is|are} stable, and can be interpreted alone.", names=stable) if stable else "",
        t(
            "{names} {names:changes|change} from one resample to the next, and cannot be interpreted alone.",
            names=unstable,
        )
        if unstable
        else "",
    )


def _script(study: Study) -> Iterator[str]:
    resampled(study)
    yield f"save('bootstrap', pca.bootstrap(result, {len(assessed(study))}).shares)"


BOOTSTRAP = LongWork("bootstrap", Message("Run the bootstrap"), resampled)
TOPIC = Topic(
    "stability",
    Message("Stability"),
    None,
    (Section("stability", Message("Stability"), (shares, picture, loadings), needs=BOOTSTRAP),),
    options=Options,
    applies=has_rows,
    work=BOOTSTRAP,
    script=_script,
    figures={"intervals": picture},
)
