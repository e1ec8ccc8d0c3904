from pca_dashboard.topics import validation
from tests.visitor import Visitor


def test_directions_change_the_ranking_and_survive_a_change_of_language():
    visitor = Visitor("ranking", example="states")
    assert "Minnesota ranks first" in visitor.text
    visitor.choose("reverse", ["Area"])
    before = visitor.tables["Ranked table"].to_numpy()
    assert "Smaller values of Area count as better, yet lower the score" in visitor.text
    visitor.choose("lang", "zh")
    assert (visitor.tables["综合得分及排名"].to_numpy() == before).all()


def test_the_opened_topics_are_the_applied_ones():
    visitor = Visitor("regression", example="penguins").choose("response", "Bill depth (mm)")
    assert "of the variance of Bill depth (mm)" in visitor.text
    visitor.go("groups").choose("known_groups", "Sex")
    assert len(visitor.open_tab("Predictions").tables["Predictions for blank groups"]) == 9
    visitor.choose("aim", "clustering").choose("method", "ward").choose("clusters", 4)
    assert "Dendrogram" in visitor.open_tab("Dendrogram").figures
    assert visitor.go("ranking").visit.project["opened"] == ("regression", "discriminant", "clustering", "ranking")


def test_a_page_that_cannot_apply_says_why():
    visitor = Visitor("ranking", example="factories")
    assert "Z = 0.840\u00a0PC1 +\u00a00.104\u00a0PC2" in visitor.text
    assert "needs the rows" in visitor.go("regression").advice
    assert "needs the rows" in visitor.go("groups").advice
    assert "No column names a group" in Visitor("groups", example="longley").choose("aim", "discriminant").advice


def test_slow_cross_validation_waits_to_be_asked(monkeypatch):
    monkeypatch.setattr(validation, "QUICK_VALIDATION", 0)
    visitor = Visitor("regression", example="longley")
    assert "comes from the training data" in visitor.text
    assert "Cross-validation" not in visitor.tabs
    assert "Cross-validated error" in visitor.click("regression").open_tab("Cross-validation").figures
    assert "The cross-validated error is" in visitor.choose("k", 3).choose("basis", "covariance").text
    assert "comes from the training data" in visitor.choose("response", "GNP").text
