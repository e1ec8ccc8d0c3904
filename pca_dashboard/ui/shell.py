"""The script that Streamlit runs for every click: the sidebar, the navigation, then the page.

It must not have a pages/ folder beside it, or a first visit to a sub-page would skip it.
"""

from pca_dashboard.ui.frame import run

run()
