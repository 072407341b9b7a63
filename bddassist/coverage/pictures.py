"""The graph, or a part of it, as Mermaid and as Graphviz source."""

import html
import re
import textwrap
from collections.abc import Mapping, Sequence

from bddassist.coverage.history import Record, Status
from bddassist.coverage.model import Edge, Graph, Term

COLOURS: dict[Status | None, str] = {
    "passed": "#1a7f37",
    "failed": "#cf222e",
    "broken": "#cf222e",
    "timeout": "#cf222e",
    "missing": "#9a6700",
    "setup": "#9a6700",
    None: "#57606a",
}
PROPOSED = "#8250df"
SIGNS = {"#1a7f37": "✓ ", "#cf222e": "✗ ", "#9a6700": "! "}  # for those who cannot tell the colours apart
SELECTED = "#ffe9a8"
LINE_WIDTH = 26
MOST_LINES = 3


def to_mermaid(graph: Graph, history: Mapping[Edge, Record]) -> str:
    lines = ["flowchart LR", *(f'  {state.id}(["{graph.name(state)}"])' for state in graph.states)]
    styles = []
    for number, edge in enumerate(graph.edges):
        label = graph.name(edge.action) + (f" [{edge.guard.replace('&', '#amp;')}]" if edge.guard else "")
        lines.append(
            f'  {edge.source.id} {"-.->" if graph.mark(edge) else "-->"}|"{label}"| {edge.target.id}'
        )
        if edge in history and history[edge].last:
            styles.append(f"  linkStyle {number} stroke:{COLOURS[history[edge].last]}")
    return "\n".join([*lines, *styles]) + "\n"


def to_dot(
    graph: Graph,
    history: Mapping[Edge, Record],
    edges: Sequence[Edge],
    proposed: Sequence[Edge] = (),
    selected: str | None = None,
) -> str:
    """Each element carries its id, by which a page knows what was clicked."""
    lines = [
        'digraph { rankdir=LR; bgcolor="white"; pad=0.2; nodesep=0.22; ranksep=0.3',
        'node [shape=box style="rounded,filled" fontname="Arial" fontsize=11 margin="0.14,0.06" color="#8c959f"]',
        'edge [fontname="Arial" fontsize=10 arrowsize=0.7]',
    ]
    for state in dict.fromkeys(end for edge in [*edges, *proposed] for end in (edge.source, edge.target)):
        lines.append(_state(graph, state, selected))
    for edge in dict.fromkeys([*edges, *proposed]):
        written = edge in graph.written.edges
        colour = COLOURS[history[edge].last if edge in history else None] if written else PROPOSED
        guard = f"\\n[{edge.guard}]" if edge.guard else ""
        lines.append(
            f'{edge.source.id} -> {edge.target.id} [id={edge.id} color="{colour}" fontcolor="{colour}" '
            f'label=" {SIGNS.get(colour, "")}{_wrapped(edge.action.label)}{guard} " '
            f'tooltip="{_text(edge.label)}" labeltooltip="{_text(edge.label)}" '
            f"style={'solid' if written else 'dashed'} penwidth={4 if edge.id == selected else 1.4}]"
        )
    return "\n".join([*lines, "}"])


def _state(graph: Graph, state: Term, selected: str | None) -> str:
    fill = SELECTED if state.id == selected else "white" if state.is_nameless else "#eef2f6"
    look = "" if state in graph.written.states else f' style="rounded,filled,dashed" color="{PROPOSED}"'
    return (
        f'{state.id} [id={state.id} label="{_wrapped(state.label)}" tooltip="{_text(state.label)}" '
        f'fillcolor="{fill}" fontcolor="#1f2328"{look}]'
    )


def _wrapped(text: str) -> str:
    return "\\n".join(map(_text, textwrap.wrap(text, LINE_WIDTH, max_lines=MOST_LINES, placeholder=" …")))


def _text(text: str) -> str:
    """Graphviz reads entities in labels, and gives a meaning to what follows a backslash."""
    return html.escape(re.sub(r"[\x00-\x1f]", " ", text)).replace("\\", "\\\\")
