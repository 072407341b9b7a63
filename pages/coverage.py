"""What the scenarios cover, and what is worth adding."""

import streamlit as st

from bddassist.coverage.survey import survey
from bddassist.web import session
from bddassist.web.coverage import STYLE, atlas, proposals, toolbar

st.html(STYLE)
st.title("Coverage", anchor=False)
workspace = session.workspace()
with st.spinner("Reading the scenarios…"):
    found = survey(workspace)
scope = toolbar.draw(workspace, found)
graph, gaps = st.tabs(["Map", "Worth adding"], key="coverage-tab", on_change="rerun")
if gaps.open:
    with gaps:
        proposals.draw(workspace, found, scope)
else:
    with graph:
        atlas.draw(found, scope)
