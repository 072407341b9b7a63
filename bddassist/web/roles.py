"""Who sits at this tab. On one's own computer that is always a developer, who owns every chat."""

import streamlit as st

from bddassist.web.gate import BROWSER_COOKIE, SIGN_IN, for_team, keys
from bddassist.web.markup import note, show
from step_index.errors import UserError

NOT_A_DEVELOPER = UserError("Only developers can change code here.", "Sign in with the developers’ secret.")


def is_developer() -> bool:
    """For the page's thread only, like all that reads the tab."""
    return not for_team() or any(key.edits_code and key.is_among(st.context.cookies) for key in keys())


def require_developer() -> None:
    if not is_developer():
        raise NOT_A_DEVELOPER


def offer_sign_in() -> None:
    if not is_developer():
        show(note(NOT_A_DEVELOPER.cause, "quiet"))
        st.html(f'<a href="{SIGN_IN}">Sign in as a developer</a>')


def owner() -> str:
    """Whose chats to list: this browser's."""
    return st.context.cookies.get(BROWSER_COOKIE, "") if for_team() else ""
