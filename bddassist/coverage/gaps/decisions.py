"""The proposals that a person has accepted or dismissed, and those of the model that await a decision."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from bddassist.coverage.gaps.proposals import Proposal
from bddassist.database import connect

Decision = Literal["open", "accepted", "dismissed"]


def decisions(root: Path) -> dict[Decision, list[Proposal]]:
    """Oldest first."""
    found: dict[Decision, list[Proposal]] = {"open": [], "accepted": [], "dismissed": []}
    with connect() as database:
        query = "SELECT decision, proposal FROM proposals WHERE project = ? ORDER BY rowid"
        for decision, proposal in database.execute(query, (str(root),)):
            found[decision].append(Proposal.model_validate_json(proposal))
    return found


def decide(root: Path, proposals: Iterable[Proposal], decision: Decision) -> None:
    rows = [(str(root), each.id, decision, each.model_dump_json()) for each in proposals]
    with connect() as database:
        database.executemany("INSERT OR REPLACE INTO proposals VALUES (?, ?, ?, ?)", rows)


def forget(root: Path, id: str) -> None:
    with connect() as database:
        database.execute("DELETE FROM proposals WHERE project = ? AND id = ?", (str(root), id))
