"""Random tables survive any dialect, and damaged files give a result or a refusal."""

import csv
import random
from collections import Counter
from io import StringIO

import numpy as np
import pytest

from pca_core.errors import InputError
from pca_core.reading import delimited, read_table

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
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 1)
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
