"""Small forms for what is easier typed in a field than said."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec

import streamlit as st

from bddassist.agent.events import Reply, Trouble
from bddassist.agent.guide import count, sentence
from bddassist.agent.operations import answers, details, files, history, steps
from bddassist.agent.pending import Card, Line, Proposal
from bddassist.agent.turn import Turn
from bddassist.scenarios.draft import Section
from bddassist.web import session
from bddassist.web.markup import note, show
from step_index.errors import UserError

P = ParamSpec("P")
MOST_VERSIONS = 30


def succeeds(operation: Callable[Concatenate[Turn, P], None], /, *args: P.args, **kwargs: P.kwargs) -> bool:
    """Shows a refusal in the dialog, which stays open so that nothing has to be typed again."""
    worker = session.worker()
    known = len(worker.chat.entries)
    session.act(operation, *args, **kwargs)
    worker.finish()
    events = [worker.failure, *(entry.event for entry in worker.chat.entries[known:])]
    troubles = [event for event in events if isinstance(event, Trouble | UserError)]
    for trouble in troubles:
        show(note(f"{trouble.cause} {trouble.remedy}", "error"))
    return not troubles


def waiting_line(number: int) -> Line:
    pending = session.chat().pending
    if not isinstance(pending, Card | Proposal):
        st.rerun()
    return pending.line if isinstance(pending, Card) else pending.lines[number]


def _asked(label: str, value: str, verb: str, lines: bool = False, hint: str | None = None) -> str | None:
    """The one field's text, once it is submitted."""
    with st.form("asked", border=False):
        field = st.text_area if lines else st.text_input
        text = field(label, value, placeholder=hint)
        return text if st.form_submit_button(verb, type="primary") else None


@st.dialog("Edit the step", width="medium")
def reword(number: int) -> None:
    text = _asked(
        "Change anything, or say it in other words", sentence(waiting_line(number).step), "Find the step"
    )
    if text and succeeds(answers.reword, text, number):
        st.rerun()


@st.dialog("The text under the step", width="medium")
def text_for_line(number: int) -> None:
    text = _asked("Text", waiting_line(number).step.doc_string or "", "Apply", lines=True)
    if text is not None and succeeds(answers.attach, (), text or None, number):
        st.rerun()


@st.dialog("The text under the step", width="medium")
def text_for_step(index: int, section: Section) -> None:
    text = _asked("Text", session.chat().draft.step(index, section).doc_string or "", "Apply", lines=True)
    if text is not None and succeeds(steps.set_doc_string, index, text or None, section):
        st.rerun()


@st.dialog("Choose the file")
def choose_file() -> None:
    project = session.workspace().project
    file = st.selectbox(
        "Add to a file, or type the name of a new one",
        sorted(feature.file for feature in project.features),
        index=None,
        accept_new_options=True,
        placeholder="braking.feature",
    )
    if st.button("Show the change", type="primary", disabled=not file) and succeeds(files.save, file):
        st.rerun()


@st.dialog("Titles, story and tags", width="medium", on_dismiss="rerun")
def titles() -> None:
    draft = session.chat().draft
    fields: list[tuple[str, str, Callable[[Turn, str], None]]] = [
        ("Scenario", draft.title, details.set_title),
        ("Scenario’s tags", " ".join(draft.tags), lambda turn, text: details.set_tags(turn, text.split())),
        ("Description", draft.description, details.set_description),
        ("Feature", draft.feature_title, details.set_feature_title),
        ("Rule", draft.rule or "", details.set_rule),
        ("User story", draft.story, details.set_story),
    ]
    with st.form("titles", border=False):
        halves = st.columns(2)
        typed = [
            (halves[place // 3].text_area if place % 3 == 2 else halves[place // 3].text_input)(label, old)
            for place, (label, old, _) in enumerate(fields)
        ]
        submitted = st.form_submit_button("Apply", type="primary")
    changes = [(operation, new) for (_, old, operation), new in zip(fields, typed, strict=True) if new != old]
    if submitted and all(succeeds(operation, new) for operation, new in changes):
        st.rerun()


@st.dialog("Go back to an earlier point", width="medium")
def rewind() -> None:
    versions = [(entry, entry.work) for entry in reversed(session.chat().entries) if entry.work]
    for entry, work in versions[1 : MOST_VERSIONS + 1]:
        draft = work.draft
        last = f", ending “{sentence(draft.steps[-1])}”" if draft.steps else ""
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            then = entry.event.text if isinstance(entry.event, Reply) else ""
            show(note(f"{count(len(draft.steps), 'step')}{last}"), note(then, "quiet"))
            if st.button("Go back", f"rewind-{entry.id}", size="small") and succeeds(
                history.rewind, entry.id
            ):
                st.rerun()
    if len(versions) < 2:
        show(note("There is no earlier version yet.", "quiet"))
