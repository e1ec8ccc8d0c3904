"""The installed command, run from another folder. CI runs this against the wheel as well."""

import json
import subprocess

import pytest
from playwright.sync_api import expect

from pca_dashboard.home import HOME
from tests.live import COMMAND


def test_a_cold_link_to_a_sub_page(visit, server):
    page = visit(f"{server.url}/variables?example=film&basis=covariance&k=3", locale="zh-CN")
    expect(page.locator("p.finding")).to_contain_text("PC1 反映高密度绿")
    expect(page.locator("p.warning")).to_contain_text("低密度蓝 (25%)")
    expect(page.locator(".js-plotly-plot")).to_have_count(2)
    expect(page.get_by_test_id("stSidebar")).to_contain_text("协方差阵")
    expect(page.get_by_test_id("stAppDeployButton")).to_have_count(0)


def test_analyze(tmp_path):
    command = [COMMAND, "analyze", HOME / "data/wine.csv", "--json", "--out", "wine.html"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    assert json.loads(printed)["proportion"][0] == pytest.approx(0.362, abs=5e-4)
    assert "85.1%" in (tmp_path / "wine.html").read_text(encoding="utf-8")
