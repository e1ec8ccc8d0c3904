"""Random tables survive any dialect, and damaged files give a result or a refusal."""

import csv
import random
from collections import Counter
from io import StringIO

import numpy as np
import pytest

from pca_core.errors import InputError
from pca_core.reading import read_table
from pca_core.reading.parsing import delimited

NAMES = ["height", "a*b*", "$x$", "NA", "mass, dry", 'the "best"', "人均收入", "消费支出", "x;y", "![i](u)"]


def spell(number, decimal, thousands, missing):
    if np.isnan(number):
        return missing
    return f"{number:,.2f}".translate({ord(","): thousands, ord("."): decimal})


def write(rng, names, labels, numbers):
    separator, decimal, end = rng.choice(",;\t| "), rng.choice(".,"), rng.choice(["\n", "\r\n", "\r"])
    thousands = rng.choice(["", "", "\u202f", "," if decimal == "." else "."])
    missing = rng.choice(["NA", "?", "..", "#N/A", "缺失", "-" if separator == " " else ""])
    text = StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=end, quoting=rng.choice([0, csv.QUOTE_ALL]))
    writer.writerows(rng.choice([[], [["表一：各地区主要指标"], []]]))
    writer.writerow(["地区名称", *names])
    for label, row in zip(labels, numbers, strict=True):
        writer.writerow([label, *(spell(number, decimal, thousands, missing) for number in row)])
    writer.writerows(rng.choice([[], [[], ["数据来源：国家统计局"]]]))
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "gb18030"]))


@pytest.mark.parametrize("seed", range(100))
def test_a_random_table_in_a_random_dialect_reads_back(seed, monkeypatch):
    rng, generator = random.Random(seed), np.random.default_rng(seed)
    monkeypatch.setattr(delimited, "SAMPLE_BYTES", rng.choice([1, 100_000]))
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 3000)
    names = rng.sample(NAMES, rng.randint(2, 8))
    labels = [rng.choice(["site ", "北京", "a,b"]) + str(row) for row in range(rng.randint(9, 200))]
    numbers = (generator.normal(size=(len(labels), len(names))) * 10.0 ** generator.integers(6, size=len(names))).round(
        2
    )
    numbers[generator.random(numbers.shape) < rng.choice([0, 0.05])] = np.nan
    numbers[0, 0] = 0.25
    data = read_table(write(rng, names, labels, numbers))
    is_kept = np.isin(labels, data.labels)  # a label with nothing beside it may be taken for a heading
    assert np.isnan(numbers[~is_kept]).all()
    assert data.variables == tuple(names)
    np.testing.assert_array_equal(data.table[names], numbers[is_kept])


def damage(rng, content):
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(content) + 1)
        end = rng.choice([start, start + 1, start + rng.randrange(30), len(content)])
        patch = rng.choice([b"", rng.randbytes(1), rng.randbytes(9), b'"', b"\n", b",", b"\r", b" ", content[:start]])
        content = content[:start] + patch + content[end:]
    return content


def test_a_damaged_file_gives_a_result_or_a_refusal(files):
    rng, outcomes = random.Random(0), Counter()
    texts = [b",a,b,c\na,1\nb,.6,1\nc,.3,.2,1\n", b"Title\nid;2019;2020\n1;2,5;3\n2;4;NA\n3;7;1\nTotal;13,5;4\n"]
    choices = [{}, {}, {}, {"transpose": True}, {"header": 2}, {"rows": (2, 4)}, {"pivot": ("name", "a", "b")}]
    for content in [*files.values(), *texts, *texts] * 50:
        try:
            outcomes[type(read_table(damage(rng, content), **rng.choice(choices))).__name__] += 1
        except InputError as error:
            outcomes["refused"] += str(error).endswith(".")
    assert outcomes.total() == 450
    assert outcomes.keys() == {"Observations", "Matrix", "refused"}


def random_rows(rng):
    """A header, and rows with IDs, years, groups, gaps, stray words and numbers that happen to look like years."""
    count = rng.randint(12, 40)
    makers = {
        "name": lambda row: f"town {row}",
        "No.": lambda row: row + 1,
        "step": lambda row: row,
        "year": lambda row: 2000 + row % 3,
        "kind": lambda row: rng.choice("xyz"),
        "class": lambda row: rng.randint(1, 3),
    }
    makers = {name: maker for name, maker in makers.items() if rng.random() < 0.4}
    for name in "abcd"[: rng.randint(3, 4)]:
        makers[name] = lambda row: rng.choices([rng.randint(1900, 1960), "NA", "refused", "<5"], [20, 1, 1, 1])[0]
    return ",".join(makers), [",".join(str(make(row)) for make in makers.values()) for row in range(count)]


@pytest.mark.parametrize("seed", range(40))
def test_shuffling_the_rows_changes_neither_header_nor_roles(seed):
    rng, readings = random.Random(seed), set()
    header, rows = random_rows(rng)
    top = rng.choice([[], ["Table 1", ""]])
    for _ in range(4):
        data = read_table("\n".join([*top, header, *rows]).encode())
        readings.add((tuple(data.table), data.variables, data.label, data.time, data.group, len(data.table)))
        rng.shuffle(rows)
    ((names, *_, count),) = readings
    assert (names, count) == (tuple(header.split(",")), len(rows))


@pytest.mark.parametrize("seed", range(60))
def test_every_line_is_data_or_header_or_named_in_a_notice(seed):
    rng = random.Random(seed)
    header, rows = random_rows(rng)
    lines = [header, *rows]
    for other in rng.sample(["Table 1", "# checked", "", "Source: survey, 2020", "East", header, "n,3", ",,"], 4):
        lines.insert(rng.choice([0, len(lines), rng.randrange(len(lines))]), other)
    data = read_table("\n".join(lines).encode())
    named = {line for notice in data.notices if notice.code.startswith("notes") for line in notice.values["lines"]}
    for notice in data.notices:
        if notice.code == "second_table":
            named.update(range(notice.values["line"], len(lines) + 1))
    others = [line for number, line in enumerate(lines, 1) if line.strip(",") and number not in named]
    assert len(others) == data.reading.header + len(data.table)
