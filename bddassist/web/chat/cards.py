"""What waits for the person: one step, several, or a question before writing or running."""

from collections.abc import Callable
from functools import partial
from typing import Concatenate, ParamSpec

import streamlit as st

from bddassist.agent import guide
from bddassist.agent.events import Call
from bddassist.agent.operations import answers
from bddassist.agent.pending import Blank, Card, Confirmation, Line, Pending, Proposal
from bddassist.agent.turn import Turn
from bddassist.web import session
from bddassist.web.chat import dialogs, tables, wording
from bddassist.web.markup import diff, note, plain, show, tag
from bddassist.web.session import show_dialog

P = ParamSpec("P")
propose = partial(session.follow, Call(tool="propose_step"))


def draw(pending: Pending | None) -> None:
    st.session_state.pending_shown = pending
    if isinstance(pending, Card | Proposal | Confirmation):
        # Keyed by content: a refused value leaves the fields as typed, and a new card starts afresh.
        key = str(abs(hash(pending.model_dump_json())))
        with st.container(key="card", border=True):
            match pending:
                case Card():
                    _line(pending.line, key)
                case Proposal():
                    _proposal(pending, key)
                case Confirmation():
                    _confirmation(pending, key)


def _answer(operation: Callable[Concatenate[Turn, P], None], /, *args: P.args, **kwargs: P.kwargs) -> None:
    """Only to the card that was clicked: a second opinion or a double click may just have replaced it."""
    shown = st.session_state.pending_shown
    session.act(lambda turn: operation(turn, *args, **kwargs) if turn.pending == shown else None)


def _line(line: Line, key: str, place: int | None = None) -> None:
    """One step with its values as fields, and its alternatives. `place` is its line in a proposal."""
    offer, number, is_alone = line.offer, place or 0, place is None
    blanks = offer.blanks if offer else ()
    keys = [f"value-{key}-{index}" for index in range(len(blanks))]

    def values() -> dict[int, str]:
        return {index: st.session_state[field] or "" for index, field in enumerate(keys)}

    def submit() -> None:
        st.session_state.opened_line = None
        _answer(answers.confirm_with if is_alone else partial(answers.set_values, line=number), values())

    def remove() -> None:
        st.session_state.opened_line = None
        _answer(answers.drop_lines, {number})

    def keep_values_and(dialog: Callable[[int], None]) -> None:
        if any(text != (blank.text or "") for text, blank in zip(values().values(), blanks, strict=True)):
            _answer(answers.set_values, values(), number)
        show_dialog(dialog, number)

    with st.form(f"card-{key}", border=False):
        about = offer.doc.strip().partition("\n\n")[0] if offer else ""
        show(
            tag("div", "sentence", wording.marked(line)),
            note(" ".join(about.split()), "quiet"),
            wording.caution(line),
            wording.attachment(line),
        )
        if blanks:
            with st.grid(3, min_column_width=130, gap="xsmall") as grid:
                for blank, field in zip(blanks, keys, strict=True):
                    with grid.cell():
                        _field(blank, field)
        with st.container(horizontal=True, gap="xsmall"):
            button = partial(st.form_submit_button, size="medium")
            lacks_table = offer and offer.takes_table and not line.step.table
            if offer:
                verb = "Confirm" if is_alone else "Done"
                button(verb, type="secondary" if lacks_table else "primary", on_click=submit)
            elif is_alone:
                if guide.nearest_is_plausible(line):  # the question above is "Did you mean …?"
                    button("Use the nearest step", on_click=_answer, args=(answers.confirm,))
                button("Propose as a new step", on_click=propose)
                button("Keep my wording", on_click=_answer, args=(answers.keep_wording,))
            if offer and offer.takes_table:
                label = "Fill in the table" if lacks_table else "Edit the table"
                fill = partial(keep_values_and, tables.for_line)
                button(label, type="primary" if lacks_table else "secondary", on_click=fill)
            if offer and offer.takes_doc_string:
                button("Write the text", on_click=keep_values_and, args=(dialogs.text_for_line,))
            button("Edit", on_click=keep_values_and, args=(dialogs.reword,))
            if offer:
                button("None of these", on_click=_answer, args=(answers.none_of_these, number))
            if is_alone:
                button("Cancel", type="tertiary", on_click=_answer, args=(answers.decline,))
            else:
                button("Remove", type="tertiary", on_click=remove)
    _alternatives(line, number, key)


def _field(blank: Blank, key: str) -> None:
    label = plain(blank.label)
    if blank.choices:
        options = list(dict.fromkeys([*blank.choices, *filter(None, [blank.text])]))
        st.selectbox(
            label,
            options,
            options.index(blank.text) if blank.text else None,
            key=key,
            placeholder="Choose one" if blank.needed else "(none)",
        )
    else:
        hint = f"e.g. {', '.join(blank.seen[:2])}" if blank.seen else "Needed" if blank.needed else None
        st.text_input(label, blank.text or "", key=key, placeholder=hint, autocomplete="off")
    if blank.note:
        show(wording.remark(blank))


def _alternatives(line: Line, number: int, key: str) -> None:
    if line.alternatives:
        with st.container(key=f"alternatives-{key}", gap=None):
            show(note("Or did you mean" if line.offer else "The nearest steps", "quiet"))
            for index, offer in enumerate(line.alternatives):
                st.button(
                    f"**{offer.type.capitalize()}** {plain(offer.text)}",
                    f"alternative-{key}-{index}",
                    on_click=_answer,
                    args=(answers.pick, index, number),
                    type="tertiary",
                    icon=":material/subdirectory_arrow_right:",
                )


def _proposal(proposal: Proposal, key: str) -> None:
    opened = st.session_state.get("opened_line")
    for number, line in enumerate(proposal.lines):
        for heading in proposal.headings:
            if heading.line == number:
                title = heading.outline.title or "Scenario" if heading.section == "steps" else "Background"
                show(tag("div", "heading", title))
        if opened == (key, number):
            with st.container(border=True):
                _line(line, f"{key}-{number}", number)
        else:
            _proposed_line(line, number, key)
    lacks_steps = not all(line.offer for line in proposal.lines)
    _yes_or_no("Confirm all", key, {"Propose the new steps": propose} if lacks_steps else {})


def _proposed_line(line: Line, number: int, key: str) -> None:
    remarks = [wording.remark(blank) for blank in line.offer.blanks if blank.note] if line.offer else []
    words = tag("div", "", wording.marked(line), remarks, wording.caution(line), wording.attachment(line))
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        show(tag("div", "proposed", tag("span", "number", str(number + 1)), words))
        open_line = partial(st.session_state.update, opened_line=(key, number))
        st.button("Edit", f"edit-{key}-{number}", on_click=open_line, type="tertiary", size="small")
        drop = partial(_answer, answers.drop_lines, {number})
        st.button("Remove", f"drop-{key}-{number}", on_click=drop, type="tertiary", size="small")


def _confirmation(confirmation: Confirmation, key: str) -> None:
    remarks = [note(remark, "quiet") for remark in confirmation.notes]
    change = [diff(confirmation.diff)] if confirmation.diff else []
    show(tag("div", "sentence", confirmation.question), *change, *remarks)
    choose = partial(show_dialog, dialogs.choose_file)
    _yes_or_no(confirmation.button, key, {"Choose the file": choose} if confirmation.action == "save" else {})


def _yes_or_no(yes: str, key: str, others: dict[str, Callable[[], None]]) -> None:
    button = partial(st.button, size="medium")
    with st.container(horizontal=True, gap="xsmall"):
        button(plain(yes), f"confirm-{key}", on_click=_answer, args=(answers.confirm,), type="primary")
        for label, action in others.items():
            button(label, f"{label}-{key}", on_click=action)
        button("Cancel", f"cancel-{key}", on_click=_answer, args=(answers.decline,), type="tertiary")
