"""The first page when no project is open."""

import os
from pathlib import Path

import streamlit as st

from bddassist.scenarios.example import copy_example
from bddassist.web import services, session
from bddassist.web.gate import for_team
from bddassist.web.markup import note, plain, show, show_error
from step_index.errors import UserError
from step_index.folders import data_folder


def draw() -> None:
    with st.container(horizontal_alignment="center"), st.container(width=560):
        st.title("Welcome to bddassist", anchor=False)
        privacy = "" if for_team() else "Everything stays on this computer."
        st.markdown(
            "Say what should happen, in your own words. It finds the steps that your project already has, "
            "fills in the values, and saves and runs the scenario. "
            + plain(services.model_loader().status.notice or privacy)
        )
        try:
            if folder := services.starting_folder() if for_team() else _chosen_folder():
                session.use_project(services.open_project(folder))
                st.rerun()
        except UserError as error:
            show_error(error)
        else:
            if (fault := services.starting_fault()) and not services.default_project():
                show(note(str(fault), "warning"))


def _chosen_folder() -> Path | None:
    last = services.last_project()
    resume = last and st.button(f"Continue with {plain(last.name)}", help=plain(str(last)), type="primary")
    with st.container(border=True):
        st.subheader("Try the example", anchor=False)
        st.caption(
            "A small racing game with its steps and scenarios. You get a copy of your own to play with."
        )
        example = st.button("Open the racing game", type="secondary" if last else "primary")
    with st.form("folder"):
        st.subheader("Open your project", anchor=False)
        typed = st.text_input(
            "The folder that holds its features and steps", placeholder=str(Path.home() / "shop")
        )
        own = st.form_submit_button("Open")
    if own:
        return _typed_folder(typed)
    if example:
        copy = data_folder() / "racing"
        return copy if copy.is_dir() else copy_example(copy)
    return last if resume else None


def _typed_folder(typed: str) -> Path:
    text = typed.strip().strip("\"'“”")  # "Copy as path" adds quotes
    remedy = "Copy the folder’s full path from your file manager."
    if not text:
        raise UserError("The field is empty.", remedy)
    folder = Path(os.path.expanduser(text))  # noqa: PTH111  (Path's own raises for an unknown ~name)
    try:
        os.scandir(folder).close()
    except (OSError, ValueError) as error:
        raise UserError(f"{text} cannot be opened: {getattr(error, 'strerror', error)}.", remedy) from error
    return folder
