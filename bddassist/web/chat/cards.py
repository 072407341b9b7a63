"""What waits for the person: one step, several, or a question before writing or running."""

import re
from collections.abc import Callable
from functools import partial

import streamlit as st
from markupsafe import Markup

from bddassist.agent.guide import sentence
from bddassist.agent.operations import answers
from bddassist.agent.pending import Blank, Card, Confirmation, Line, Pending, Proposal
from bddassist.web.chat import dialogs, tables
from bddassist.web.markup import diff, note, plain, show, tag
from bddassist.web.session import act, show_dialog


def draw(pending: Pending | None) -> None:
    if isinstance(pending, Card | Proposal | Confirmation):
        # Keyed by content: no click lands on a later card, and a refused value leaves the fields as typed.
        key = str(abs(hash(pending.model_dump_json())))
        with st.container(key="card", border=True):
            match pending:
                case Card():
                    _line(pending.line, 0, key, "Confirm", partial(act, answers.confirm_with))
                case Proposal():
                    _proposal(pending, key)
                case Confirmation():
                    _confirmation(pending, key)


def _line(line: Line, number: int, key: str, verb: str, submit: Callable[[dict[int, str]], None]) -> None:
    """One step with its values as fields, and its alternatives."""
    offer = line.offer
    blanks = offer.blanks if offer else ()
    keys = [f"value-{key}-{index}" for index in range(len(blanks))]

    def values() -> dict[int, str]:
        return {index: st.session_state[field] or "" for index, field in enumerate(keys)}

    def keep_values_and(dialog: Callable[[int], None]) -> None:
        if any(text != (blank.text or "") for text, blank in zip(values().values(), blanks, strict=True)):
            act(answers.set_values, values(), number)
        show_dialog(dialog, number)

    with st.form(f"card-{key}", border=False):
        about = offer.doc.strip().partition("\n\n")[0] if offer else "The project has no step that says this."
        show(
            tag("div", "sentence", _sentence(line)), note(" ".join(about.split()), "quiet"), _attachment(line)
        )
        if blanks:
            with st.grid(3, min_column_width=130, gap="xsmall") as grid:
                for blank, field in zip(blanks, keys, strict=True):
                    with grid.cell():
                        _field(blank, field)
        with st.container(horizontal=True, gap="xsmall"):
            button = partial(st.form_submit_button, size="medium")
            if offer:
                button(verb, type="primary", on_click=lambda: submit(values()))
            elif verb == "Confirm":
                button("Keep my wording", on_click=act, args=(answers.keep_wording,))
            if offer and offer.takes_table:
                button("Fill in the table", on_click=keep_values_and, args=(tables.for_line,))
            if offer and offer.takes_doc_string:
                button("Write the text", on_click=keep_values_and, args=(dialogs.text_for_line,))
            button("Edit", on_click=keep_values_and, args=(dialogs.reword,))
            if offer:
                button("None of these", on_click=act, args=(answers.none_of_these, number))
            if verb == "Confirm":
                button("Cancel", type="tertiary", on_click=act, args=(answers.decline,))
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
        show(tag("div", "conversion", blank.note))


def _alternatives(line: Line, number: int, key: str) -> None:
    if line.alternatives:
        with st.container(key=f"alternatives-{key}", gap=None):
            show(note("Or did you mean" if line.offer else "The nearest steps", "quiet"))
            for index, offer in enumerate(line.alternatives):
                st.button(
                    f"**{offer.type.capitalize()}** {plain(offer.text)}",
                    f"alternative-{key}-{index}",
                    on_click=act,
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
                _line(line, number, f"{key}-{number}", "Done", partial(_set_values, number))
        else:
            _proposed_line(line, number, key)
    with st.container(horizontal=True, gap="xsmall"):
        st.button(
            "Confirm all",
            f"confirm-{key}",
            on_click=act,
            args=(answers.confirm,),
            type="primary",
            size="medium",
        )
        st.button(
            "Cancel", f"cancel-{key}", on_click=act, args=(answers.decline,), type="tertiary", size="medium"
        )


def _set_values(number: int, values: dict[int, str]) -> None:
    st.session_state.opened_line = None
    act(answers.set_values, values, number)


def _proposed_line(line: Line, number: int, key: str) -> None:
    doubts = {"ask": "not sure", "missing": "no such step yet"}
    doubt = "needs a value" if line.missing else doubts.get(line.status)
    notes = [blank.note for blank in line.offer.blanks if blank.note] if line.offer else []
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        words = [_sentence(line), " ", tag("span", "badge", doubt) if doubt else ""]
        remarks = (tag("div", "conversion", each) for each in notes)
        numbered = tag("span", "number", str(number + 1)), tag("div", "", words, remarks, _attachment(line))
        show(tag("div", "proposed", numbered))
        open_line = partial(st.session_state.update, opened_line=(key, number))
        st.button("Edit", f"edit-{key}-{number}", on_click=open_line, type="tertiary", size="small")
        drop = partial(act, answers.drop_line, number)
        st.button("Remove", f"drop-{key}-{number}", on_click=drop, type="tertiary", size="small")


def _confirmation(confirmation: Confirmation, key: str) -> None:
    remarks = [note(remark, "quiet") for remark in confirmation.notes]
    change = [diff(confirmation.diff)] if confirmation.diff else []
    show(tag("div", "sentence", confirmation.question), *change, *remarks)
    with st.container(horizontal=True, gap="xsmall"):
        button = partial(st.button, size="medium")
        button(
            plain(confirmation.button),
            f"confirm-{key}",
            on_click=act,
            args=(answers.confirm,),
            type="primary",
        )
        if confirmation.action == "save":
            button("Choose the file", f"file-{key}", on_click=show_dialog, args=(dialogs.choose_file,))
        button("Cancel", f"cancel-{key}", on_click=act, args=(answers.decline,), type="tertiary")


def _sentence(line: Line) -> Markup:
    """The step, with its values marked."""
    keyword, _, rest = sentence(line.step).partition(" ")
    parts: list[str] = [tag("b", "keyword", keyword), " "]
    for blank in line.offer.blanks if line.offer else ():
        value = re.escape(blank.text.strip()) if blank.text else "<[^<>]+>" if blank.needed else None
        if value and (found := re.search(rf"(?<!\w){value}(?!\w)", rest)):
            parts += [
                rest[: found.start()],
                tag("span", "value needed" if blank.needed else "value", found[0]),
            ]
            rest = rest[found.end() :]
    return Markup().join([*parts, rest])


def _attachment(line: Line) -> Markup:
    step = line.step
    if step.table:
        return tag("table", "", (tag("tr", "", (tag("td", "", cell) for cell in row)) for row in step.table))
    return Markup() if step.doc_string is None else tag("div", "code", step.doc_string)
