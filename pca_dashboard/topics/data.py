"""The data before any component: how it was read, what it holds and how its variables go together."""

import numpy as np
import pandas as pd

from pca_core.diagnostics.suspects import suspect_cells
from pca_core.errors import Caution, Message
from pca_core.inputs import Matrix, Reading
from pca_core.preparation import with_roles
from pca_dashboard.blocks import (
    Block,
    Figure,
    SideBySide,
    Table,
    Text,
    flattened,
    format_for,
    strongest,
    strongest_note,
)
from pca_dashboard.figures.kinds import heatmap
from pca_dashboard.project.description import in_words
from pca_dashboard.study import Study
from pca_dashboard.topics import doubts
from pca_dashboard.topics.topic import SCREEN, Section, Topic, has_rows
from pca_dashboard.wording import Translator

MOST_DRAWN, MOST_TABULATED = 30, 500


def size(study: Study, t: Translator) -> list[Block]:
    result = study.result
    n, p = result.n, len(result.variables)
    if result.has_rows:
        return [Text(t("{n:,} rows, {p:,} variables", n=n, p=p))]
    return [Text(t("matrix of {p:,} variables, n = {n:,}", p=p, n=n) if n else t("matrix of {p:,} variables", p=p))]


def how_read(reading: Reading | None, t: Translator) -> str:
    if reading is None:
        return ""
    parts = [
        t("sheet {name}", name=reading.sheet) if reading.sheet else "",
        reading.encoding or "",
        t("separator: {name}", name=in_words("separator", reading.separator, t)) if reading.separator else "",
        {",": t("decimal comma"), ".": t("decimal point")}.get(reading.decimal or "", ""),
        t("lines {first:,} to {last:,}", first=reading.rows[0], last=reading.rows[1]) if reading.rows else "",
        t("no header") if reading.header == 0 else "",
    ]
    details = " · ".join(filter(None, [t("text") if reading.format == "text" else reading.format, *parts]))
    return t("Read as {details}.", details=details)


def finding(study: Study, t: Translator) -> list[Block]:
    data = study.data
    if isinstance(data, Matrix) and data.means is not None and data.n:
        lead = t("A summary of {n:,} rows and {p:,} variables.", n=data.n, p=len(data.variables))
    elif isinstance(data, Matrix):
        lead = (
            t("A correlation matrix of {p:,} variables.", p=len(data.variables))
            if data.is_correlation
            else t("A covariance matrix of {p:,} variables.", p=len(data.variables))
        )
    else:
        roles = with_roles(data, study.settings.preparation)
        is_turned = study.project.reading.transpose and roles.label == data.table.columns[0]
        lead = t.sentences(
            t(
                "The table has {n:,} rows, with {p:,} {p:variable|variables} in use.",
                n=len(data.table),
                p=len(doubts.variables_in_use(study)),
            ),
            t("{name} labels the rows.", name=roles.label) if roles.label and not is_turned else "",
            t("The file's column names label the rows.") if is_turned else "",
            t("{name} gives the time.", name=roles.time) if roles.time else "",
            t("{name} gives the groups.", name=roles.group) if roles.group else "",
        )
    notices = [t.say(notice) for notice in doubts.as_chosen(data.notices, study) if not isinstance(notice, Caution)]
    account = t.sentences(how_read(data.reading, t), *notices)
    return [Text(lead, "finding"), Text(account)] if account else [Text(lead, "finding")]


def preview(study: Study, t: Translator) -> list[Block]:
    data = study.data
    if isinstance(data, Matrix):
        return [Table(t("The matrix as given"), data.values, ".10g")]
    return [Table(t("The table as read"), data.table, ".15g")]


def statistics(study: Study, t: Translator) -> list[Block]:
    result = study.but(basis="correlation").result
    if result.deviations is None:
        return [Text(t("A correlation matrix holds no means or standard deviations."), "advice")]
    columns = {t("Mean"): result.means} if result.has_rows else {}
    frame = pd.DataFrame(columns | {t("Standard deviation"): result.deviations, t("Variance"): result.deviations**2})
    frame = frame.rename(index=result.terms)
    note = t("The divisor is {divisor}.", divisor="n − 1" if study.settings.ddof else "n") if result.has_rows else ""
    return [
        Table(
            t("Means and standard deviations"),
            frame,
            formats={name: format_for(frame[name]) for name in frame},
            note=note,
        )
    ]


def correlation_heatmap(study: Study, t: Translator) -> list[Block]:
    *_, figure = (block for block in flattened(matrices(study, t)) if isinstance(block, Figure))
    return [figure]


def matrices(study: Study, t: Translator) -> list[Block]:
    result = study.but(basis="correlation").result
    strengths = result.communalities(min(3, result.rank)).to_numpy()
    tabulated = strongest(strengths, MOST_TABULATED)
    drawn = strongest(strengths[tabulated], MOST_DRAWN)
    in_figure, in_table = (strongest_note(len(some), len(strengths), t) for some in (drawn, tabulated))
    correlation = result.correlation_among(tabulated).rename(index=result.terms, columns=result.terms)
    figure = Figure(t("Correlation matrix R"), heatmap(correlation.iloc[drawn, drawn]), in_figure)
    table = Table(figure.title, correlation, note=in_table)
    if result.deviations is None:
        return [figure, table]
    covariance = correlation * np.outer(*[result.deviations.iloc[tabulated]] * 2)
    title, part = t("Covariance matrix S"), covariance.iloc[drawn, drawn]
    chart = heatmap(part, part.to_numpy().max(), ".3g")
    return [
        SideBySide(Figure(title, chart, in_figure), figure),
        Table(title, covariance, format_for(covariance), note=in_table),
        table,
    ]


def suspects(study: Study, t: Translator) -> list[Block]:
    cells = study.but(basis="correlation").about_result(suspect_cells)[["variable", "value", "typical"]]
    return [Table(t("Suspect cells"), cells.set_axis([t("Variable"), t("Value"), t("Median")], axis=1), ".6g")]


def _has_scales(study: Study) -> bool:
    return not isinstance(study.data, Matrix) and bool(study.data.scales)


TOPIC = Topic(
    "data",
    Message("Data"),
    finding,
    (
        Section("columns", Message("Columns"), (), applies=has_rows, outputs=SCREEN),
        Section("scales", Message("Rating scales"), (), applies=_has_scales, outputs=SCREEN),
        Section("table", Message("Table"), (preview,), outputs=SCREEN),
        Section("prepare", Message("Prepare"), (), applies=has_rows, outputs=SCREEN),
        Section("cautions", Message("Notices"), (doubts.cautions,), outputs=frozenset(["terminal"])),
        Section("statistics", Message("Means and standard deviations"), (statistics,)),
        Section("matrices", Message("S and R"), (matrices,)),
    ),
    figures={"correlations": correlation_heatmap},
)
