import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pca


def cultivars(data, basis=None, **options):
    return pca.discriminate(data, basis, groups="Cultivar", **options)


def test_agrees_with_mass(wine, basis, from_r):
    model, expected = cultivars(wine[::3], basis, k=3, folds=60), from_r["discriminant"][basis]
    assert_allclose(model.posteriors, expected["posteriors"], atol=1e-8)
    assert model.predicted.tolist() == ["ABC"[best] for best in np.argmax(expected["posteriors"], axis=1)]
    assert_allclose(model.accuracies.loc[1:5, basis], expected["leave_one_out"])
    assert model.confusion.to_numpy().tolist() == expected["confusion"]


def test_pure_noise_groups_score_no_better_than_chance(noise):
    models = [pca.discriminate(noise(40, 60).assign(g=list("ab") * 20), groups="g", k=25, folds=5) for _ in range(10)]
    assert np.mean([model.predicted == list("ab") * 20 for model in models]) > 0.85
    assert (sum(model.accuracies for model in models) / len(models) < 0.58).all(axis=None)


def test_blank_groups_get_predictions_and_take_no_part(wine):
    truth, blank = wine["Cultivar"].copy(), wine.index[::12]
    expected = cultivars(wine.drop(index=blank), k=5)
    wine.loc[blank, "Cultivar"] = None
    model = cultivars(wine, k=5)
    assert (model.predicted[blank] == truth[blank]).mean() > 0.9
    assert_allclose(model.posteriors.drop(index=blank), expected.posteriors)
    assert model.confusion.to_numpy().sum() == len(wine) - len(blank) == model.observed.count()


def test_numbered_groups_stay_out_of_the_components_and_stay_numbers(wine):
    codes = {"A": 1, "B": 2, "C": 3}
    model = cultivars(wine.assign(Cultivar=wine["Cultivar"].map(codes)))
    assert "Cultivar" not in model.result.variables
    assert model.predicted.tolist() == cultivars(wine).predicted.map(codes).tolist()


def test_order_and_flips_change_nothing(wine, shuffled):
    expected = cultivars(wine)
    model = cultivars(pca.Analysis(shuffled(wine), pca.Settings(flipped=(("correlation", "PC2"),))))
    assert_allclose(model.posteriors.loc[wine.index], expected.posteriors, atol=1e-12)
    assert_allclose(model.scores.loc[wine.index, "PC2"], -expected.scores["PC2"])
    assert model.accuracies.equals(expected.accuracies)


def test_a_variable_that_is_constant_within_groups_separates_them(noise):
    table = noise(30, 2).assign(switch=[0, 1] * 15, g=["off", "on"] * 15)
    assert pca.discriminate(table, groups="g", k=3).accuracy == 1


def test_too_many_components_for_the_rows(noise):
    table = noise(8, 40).assign(g=list("aabbccdd"))
    assert pca.discriminate(table, groups="g").k == 4
    with pytest.raises(pca.InputError, match="8 rows in 4 groups allow at most 4 components"):
        pca.discriminate(table, groups="g", k=5)


@pytest.mark.parametrize(
    ("groups", "sentence"),
    [
        (["A"] * 90 + ["B"] * 87 + ["Z"], "In Cultivar, Z has only one row"),
        ("A", "Cultivar has 1 distinct value,"),
        (None, "Cultivar has 0 distinct values"),
        (np.arange(178) / 7, "Cultivar has 178 distinct values"),
    ],
)
def test_refusals(wine, groups, sentence):
    with pytest.raises(pca.InputError, match=sentence):
        cultivars(wine.assign(Cultivar=groups))


@pytest.mark.parametrize(("groups", "size"), [(2, 6), (2, 15), (4, 6)])
def test_guessing_among_equal_groups_gets_one_of_them_right(groups, size):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(groups * size, 3))).assign(
        kind=list("wxyz"[:groups]) * size
    )
    assert pca.discriminate(table, groups="kind", k=2).accuracies.loc[0].tolist() == [1 / groups] * 2
