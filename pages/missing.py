"""The developers' queue of steps that have no code, and the review of a draft."""

import streamlit as st

from bddassist.web import session
from bddassist.web.missing import listing, review

st.title("Missing steps", anchor=False)
workspace = session.workspace()
if opened := review.opened(workspace):
    review.draw(opened)
else:
    listing.draw(workspace)
