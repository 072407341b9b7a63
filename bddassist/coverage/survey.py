"""One project's coverage as it stands: the graph, the history of its runs, and what is worth adding."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from bddassist.coverage.gaps import decisions
from bddassist.coverage.gaps.finding import structural_ideas
from bddassist.coverage.gaps.ideas import Ground, Idea
from bddassist.coverage.gaps.proposals import Proposal, id_of, validated
from bddassist.coverage.history import read_history
from bddassist.coverage.model import Edge, Graph, Walk
from bddassist.coverage.tracing import Tracer
from bddassist.workspace import Workspace
from step_index.errors import UserError
from step_index.features import FeatureError, Step
from step_index.project import Project

if TYPE_CHECKING:
    from step_index.search.encoder import Encoder

LEAST_CONFIDENCE = 0.7
Scope = Callable[[str, Sequence[Step]], bool]  # asked of a proposal's feature file and steps


class Survey:
    """A snapshot: after a run, a decision or a change of files, take another."""

    def __init__(self, tracer: Tracer) -> None:
        self.tracer = tracer
        self.root = tracer.project.root
        self.history = read_history(tracer)
        self.decided = decisions.decisions(self.root)
        self._walks: dict[str, Walk] = {}
        for proposal in (each for proposals in self.decided.values() for each in proposals):
            with suppress(FeatureError):  # the project has changed its runner
                self._walks[proposal.id] = proposal.walk(tracer)
        # An accepted proposal is done with once scenarios have its edges.
        walks = [self._walks[each.id] for each in self.decided["accepted"] if each.id in self._walks]
        waiting = [walk for walk in walks if any(hop.edge not in tracer.graph.edges for hop in walk.hops)]
        self.graph = Graph([*tracer.graph.walks, *waiting]) if waiting else tracer.graph
        self.accepted = [each for each in self.decided["accepted"] if self._walks.get(each.id) in waiting]
        self.ground = Ground(tracer, self.graph, self.history)

    def proposals(
        self, least: float = LEAST_CONFIDENCE, limit: int | None = None, scope: Scope = lambda *_: True
    ) -> list[Proposal]:
        """The most confident first, and one for each edge."""
        taken = self._edges_of(self.decided["dismissed"]) | self.graph.edges.keys()
        found = []
        for proposal in self.decided["open"]:
            walk = self._walks.get(proposal.id)
            if walk and proposal.confidence >= least and scope(proposal.file, walk.steps):
                if (edge := proposal.edge_in(self.tracer)) not in taken:
                    taken.add(edge)
                    found.append(proposal)
        ideas = [
            i for i in self._ideas if round(i.confidence, 2) >= least and scope(i.base.feature.file, i.steps)
        ]
        found += islice(self._new(ideas, taken), limit)
        return sorted(found, key=lambda proposal: -proposal.confidence)[:limit]

    def keep(self, ideas: Sequence[Idea]) -> list[Proposal]:
        """Stores those that hold up, since they would take long to think of again."""
        taken = self._edges_of([*self.decided["dismissed"], *self.decided["open"]])
        proposals = list(self._new(ideas, taken))
        decisions.decide(self.root, proposals, "open")
        return proposals

    def proposal(self, id: str) -> Proposal:
        stored = (each for proposals in self.decided.values() for each in proposals if each.id == id)
        fresh = self._new([idea for idea in self._ideas if id_of(idea) == id], set())
        if found := next(stored, None) or next(fresh, None):
            return found
        raise UserError(f"There is no proposal “{id}”.", "List the gaps again: a scenario may cover it now.")

    def restore(self, id: str) -> None:
        """Takes back a decision."""
        proposal = self.proposal(id)
        if proposal.origin == "model":
            decisions.decide(self.root, [proposal], "open")
        else:
            decisions.forget(self.root, id)

    @cached_property
    def _ideas(self) -> list[Idea]:
        return structural_ideas(self.ground)

    def _edges_of(self, proposals: Sequence[Proposal]) -> set[Edge]:
        return {each.edge_in(self.tracer) for each in proposals if each.id in self._walks}

    def _new(self, ideas: Sequence[Idea], taken: set[Edge]) -> Iterator[Proposal]:
        for idea in ideas:
            if (
                id_of(idea) not in self._walks
                and (found := validated(self.ground, idea))
                and found[1] not in taken
            ):
                taken.add(found[1])
                yield found[0]


def survey(workspace: Workspace) -> Survey:
    return Survey(_tracer(workspace.project, workspace.encoder))


def accept_all(workspace: Workspace, propose: Callable[[Survey], list[Proposal]]) -> Iterator[list[Proposal]]:
    """Round after round, until one adds nothing. Each may bring states for the next to go on from."""
    while proposals := propose(current := survey(workspace)):
        done = max((each.round for each in current.accepted), default=0)
        proposals = [each.changed(round=done + 1) for each in proposals]
        decisions.decide(current.root, proposals, "accepted")
        yield proposals


@lru_cache(maxsize=2)
def _tracer(project: Project, encoder: "Encoder") -> Tracer:
    return Tracer(project, encoder)
