"""The conversation, with the draft beside it."""

import streamlit as st

from bddassist.web import session
from bddassist.web.chat import draft_panel, talk

conversation, scenario = st.columns([11, 9], gap="medium")
with conversation:
    talk.draw()
with scenario:
    draft_panel.draw()

# A reload finds the chat by its address.
chat = session.chat()
address = {"chat": chat.id} if len(chat.entries) > 1 else {}
if st.query_params.to_dict() != address:
    st.query_params.from_dict(address)
