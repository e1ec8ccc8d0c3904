import json

import pytest
from numpy.testing import assert_allclose

from pca_dashboard.cli import main
from pca_dashboard.home import HOME

ARRESTS, FILM = str(HOME / "data/arrests.csv"), str(HOME / "data/film.csv")


@pytest.fixture
def analyze(capsys):
    def analyze(*arguments):
        assert main(["analyze", *map(str, arguments)]) == 0
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in arguments else printed

    return analyze


def test_json_of_a_table(analyze):
    found = analyze(ARRESTS, "--json", "--components", "3")
    expected = {"kind": "observations", "n_rows": 50, "n_used": 50, "label": "State", "basis": "correlation", "k": 3}
    assert {name: found[name] for name in expected} == expected
    assert_allclose(found["eigenvalues"], [2.4802416, 0.9897652, 0.3565632, 0.1734301], atol=1e-7)
    assert_allclose(
        found["loadings"][found["variables"].index("Murder")][:3], [0.8439764, -0.4160354, 0.20376], atol=1e-6
    )


def test_json_of_a_matrix(analyze):
    found = analyze(FILM, "--json", "--basis", "covariance")
    assert (found["kind"], found["n_used"], found["k"]) == ("matrix", None, 4)
    assert found["eigenvalues"][0] == pytest.approx(878.52, abs=0.005)


def test_tables_in_chinese(analyze):
    printed = analyze(ARRESTS, "--lang", "zh", "--variables", "Murder, Rape,Assault", "--basis", "covariance")
    assert "总方差解释" in printed
    assert "PC1 几乎就是 Assault" in printed
    assert "Urban" not in printed


def test_a_name_cannot_steer_the_terminal(analyze, tmp_path):
    (tmp_path / "odd.csv").write_text("a\x1b[2Jb,c\n" + "1.5,2\n2.5,1\n7,4\n3,9\n" * 10)
    assert "a [2Jb" in analyze(tmp_path / "odd.csv")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.csv"], "absent.csv"),
        ([ARRESTS, "--components", "9"], "from 1 to 4"),
        ([ARRESTS, "--variables", "Murder,Theft"], "no column called Theft"),
        ([ARRESTS, "--variables", "Murder,State", "--lang", "zh"], "State 是文本"),
        ([ARRESTS, "--out", "report.pdf"], ".xlsx"),
        ([ARRESTS, "--out", "absent/report.html"], "could not be written"),
        ([FILM, "--cluster", "3"], "rows"),
    ],
)
def test_a_refusal_is_one_line_and_status_2(capsys, arguments, cause):
    assert main(["analyze", *arguments]) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err


def test_each_application(analyze):
    wine = [HOME / "data/wine.csv", "--components", "2"]
    found = analyze(*wine, "--json", "--discriminate", "Cultivar", "--cluster", "3", "--cluster-method", "ward")
    assert found["discriminant"]["cross_validated_accuracy"] > 0.95
    assert set(found["clustering"]["labels"]) == {1, 2, 3}
    ranking = analyze(ARRESTS, "--json", "--components", "1", "--smaller-is-better", "Murder,Assault,Rape")["ranking"]
    assert ranking["rows"][ranking["rank"].index(50)] == "Florida"
    longley = [HOME / "data/longley.csv", "--variables", "GNP deflator,GNP,Unemployed,Armed forces,Population,Year"]
    line = analyze(*longley, "--components", "6", "--regress", "Employed", "--json")["regression"]
    assert line["intercept"] == pytest.approx(-3482.2586, abs=1e-3)  # R's lm
    printed = analyze(*wine, "--rank", "--regress", "Alcohol", "--discriminate", "Cultivar", "--cluster", "--varimax")
    assert all(words in printed for words in ("composite score", "Alcohol =", "Cultivar", "3 clusters", "RC2"))


@pytest.mark.parametrize(
    ("flags", "named"),
    [("--n 30", "Sample size"), ("--range 1-3", "Range"), ("--up PC9", "PC9"), ("--name RC1=Crime", "RC1")],
)
def test_a_flag_that_would_do_nothing_is_refused(capsys, flags, named):
    assert main(["analyze", ARRESTS, *flags.split()]) == 2
    assert named in capsys.readouterr().err


def test_an_axis_may_be_given_by_its_number(analyze, tmp_path):
    analyze(ARRESTS, "--up", "3", "--figure", "scores", "--out", tmp_path / "scores.svg")
    assert "PC3 (8.9%)" in (tmp_path / "scores.svg").read_text()


def test_a_rule_given_as_a_flag_wins_over_the_number_in_a_project(analyze, tmp_path):
    project = tmp_path / "four.pca"
    analyze(ARRESTS, "--components", "4", "--retention", "average", "--save", project)
    assert analyze(project, "--json", "--threshold", "0.9")["k"] == 3
    assert analyze(project, "--json", "--retention", "average")["k"] == 1
