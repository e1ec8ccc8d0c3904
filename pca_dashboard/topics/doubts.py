"""What must be known beside any result: cautions, and the doubts that the user has not yet settled."""

from collections.abc import Iterable
from hashlib import sha256

from pca_core import InputError, Matrix
from pca_core.errors import Caution, Cure, Doubt, Message, Notice
from pca_core.preparation import with_roles
from pca_dashboard.blocks import Block, Text
from pca_dashboard.project import choice, options
from pca_dashboard.study import Study
from pca_dashboard.wording import Translator


@options
class Doubts:
    dismissed: tuple[str, ...] = choice((), Message("Doubts dismissed"), is_stated=False)


def notices(study: Study) -> list[Notice]:
    """The analysis's notices, or the reader's if it is refused, since a doubt may be the cause of the refusal."""
    return as_chosen(_said(study), study)


def _said(study: Study) -> tuple[Notice, ...]:
    try:
        return study.analysis.notices if study.rank else study.data.notices
    except InputError:
        return study.data.notices


def variables_in_use(study: Study) -> list[str]:
    """The variables that the user sees as chosen, without the mostly empty ones that were left out."""
    data, choice = study.data, study.settings.preparation
    chosen = choice.variables or data.variables if isinstance(data, Matrix) else with_roles(data, choice).variables
    empty = {
        name for notice in _said(study) if notice.code == "mostly_empty_columns" for name in notice.values["names"]
    }
    return [name for name in chosen if name not in empty]


def as_chosen(said: Iterable[Notice], study: Study) -> list[Notice]:
    return list(filter(None, (_about_roles(notice, study) if notice.code == "role" else notice for notice in said)))


def open_doubts(study: Study) -> list[Notice]:
    dismissed = study.of(Doubts).dismissed
    return [notice for notice in notices(study) if isinstance(notice, Doubt) and _mark(notice) not in dismissed]


def cautions(study: Study, t: Translator, unsaid: tuple[str, ...] = ()) -> list[Block]:
    """Each notice that has a cure stands alone, beside its buttons. Losing most of the rows comes first.

    `unsaid` are the codes of notices to pass over.
    """
    blocks: list[Block] = []
    dismissed = study.of(Doubts).dismissed
    shown = [notice for notice in notices(study) if isinstance(notice, Caution) and _mark(notice) not in dismissed]
    shown = [notice for notice in shown if notice.code not in unsaid]
    for notice in sorted(shown, key=lambda notice: notice.code != "most_rows_lost"):
        if _stands_alone(notice):
            dismiss = Cure(Message("This is right"), dismissed=(*dismissed, _mark(notice)))
            blocks.append(Text(t.say(notice), "warning", (*notice.cures, dismiss)))
    rest = t.sentences(*(t.say(notice) for notice in shown if not _stands_alone(notice)))
    return [*blocks, Text(rest, "advice")] if rest else blocks


def _stands_alone(notice: Notice) -> bool:
    return bool(notice.cures) or isinstance(notice, Doubt) or notice.code == "suspect_cells"


def _mark(doubt: Notice) -> str:
    """A key for a doubt that includes its subject, so that a new doubt of the same kind is still shown."""
    at_stake = sorted((name, value) for name, value in doubt.values.items() if name != "count")
    return f"{doubt.code} {sha256(repr(at_stake).encode()).hexdigest()[:8]}"


def _about_roles(notice: Notice, study: Study) -> Notice | None:
    """The reader's word on some columns, less those whose role the user has changed. Its cure keeps other changes."""
    data = study.data
    assert not isinstance(data, Matrix)
    suggested, used = set(data.variables), set(variables_in_use(study))
    names = [name for name in notice.values["names"] if (name in suggested) == (name in used)]
    wanted = used.symmetric_difference(names)
    variables = tuple(name for name in data.numeric if name in wanted)
    cures = [Cure(cure.action, variables=variables) for cure in notice.cures]
    return (
        type(notice)(notice.template, code="role", cures=cures, **notice.values | {"names": names}) if names else None
    )
