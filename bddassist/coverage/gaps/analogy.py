"""Actions and outcomes that like states have, and this one lacks."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator

from bddassist.coverage.gaps.ideas import Ground, Idea, plainness, sentence, until_checked
from bddassist.coverage.gaps.likeness import like_states, shares
from bddassist.coverage.model import CHECK, SET_UP, START, Edge, Term, Use
from step_index.features import Step

Move = tuple[Term, Term]  # an action, and where it leads
MOST_FOR_A_STATE = 25
MOST_OUTCOMES = 10
EVEN_ODDS = 0.04  # a move that is expected this often has a confidence of one half
import json
import os

W = json.loads(os.environ.get("W", "[1,1,1,0.5,0.5,1]"))


def analogies(ground: Ground) -> Iterator[Idea]:
    habits = _Habits(ground)
    for state, neighbours in like_states(ground.graph):
        expected = habits.expected(state, neighbours)
        untried = [(times, move) for move, times in expected.items() if habits.is_untried(state, move)]
        for times, move in heapq.nlargest(MOST_FOR_A_STATE, untried, key=lambda each: each[0]):
            yield habits.idea(state, move, dict(neighbours), 0.95 * times / (times + EVEN_ODDS))


class _Habits:
    """What the written scenarios do. Accepted proposals are no evidence, or they would breed without end."""

    def __init__(self, ground: Ground) -> None:
        self._ground = ground
        self._edges: defaultdict[Move, list[Edge]] = defaultdict(list)
        by_state, by_file = (
            defaultdict[Term, Counter[Move]](Counter),
            defaultdict[str, Counter[Move]](Counter),
        )
        outcomes = defaultdict[Term, Counter[Term]](Counter)
        written = ground.graph.written
        for edge in written.edges:
            if edge.action != SET_UP:
                move = (edge.action, edge.target)
                self._edges[move].append(edge)
                for use in written.scenarios(edge):
                    by_state[edge.source][move] += 1
                    by_file[use.walk.feature.file][move] += 1
                    outcomes[edge.action][edge.target] += 1
        self._departures = {state: moves.total() for state, moves in by_state.items()}
        self._by_state = {state: shares(moves) for state, moves in by_state.items()}
        self._by_file = {file: shares(moves) for file, moves in by_file.items()}
        self._outcomes = {
            a: heapq.nlargest(MOST_OUTCOMES, shares(t).items(), key=lambda x: x[1])
            for a, t in outcomes.items()
        }
        self._settled = {
            (edge.source, edge.action, _kind(target))
            for edge, uses in ground.graph.edges.items()
            for target in (edge.target, *self._further_checks(uses))
        }

    def expected(self, state: Term, neighbours: list[tuple[Term, float]]) -> dict[Move, float]:
        """How often each move would have been tried here, if this state were treated as its kin are."""
        chances = defaultdict[Move, float](float)
        total = sum(likeness**2 for _, likeness in neighbours) + W[4]
        for other, likeness in neighbours:
            for move, share in self._by_state.get(other, {}).items():
                chances[move] += W[0] * share * likeness**2 / total
        files = Counter(
            file for file, _ in {use.walk.scenario: None for use in self._ground.graph.uses(state)}
        )
        for file, weight in shares(files).items():
            for move, share in self._by_file.get(file, {}).items():
                chances[move] += W[1] * share * weight
        for (action, _), weight in self._by_state.get(state, {}).items():
            for target, share in self._outcomes[action]:
                chances[action, target] += W[2] * share * weight
        traffic = (self._departures.get(state, 0) + W[3]) ** W[5] / 3
        return {move: chance * traffic for move, chance in chances.items()}

    def is_untried(self, state: Term, move: Move) -> bool:
        """Another value of a check that is made here already would only contradict it."""
        action, target = move
        if action == CHECK and (state.is_nameless or state == target or state not in self._departures):
            return False
        return (state, action, _kind(target)) not in self._settled

    def idea(self, state: Term, move: Move, likeness: dict[Term, float], confidence: float) -> Idea:
        graph, (action, target) = self._ground.graph, move
        model = max(self._edges[move], key=lambda edge: (not edge.guard, likeness.get(edge.source, 0)))
        donor = min(graph.written.uses(model), key=lambda use: plainness(use.walk))
        arrival = min(
            graph.uses(state),
            key=lambda use: (
                action == CHECK and use.step.type != "given",
                use.walk.feature is not donor.walk.feature,
                use.at,
            ),
        )
        before = self._prepared(arrival, donor)
        doing = donor.step.text
        tried = f"{'checked' if action == CHECK else 'tried'} after “{model.source.label}”"
        if any(each == action != CHECK for each, _ in self._by_state.get(state, ())):
            why = f"After “{model.source.label}”, “{action.label}” leads to “{target.label}”. After “{state.label}” it is tried, but never with that outcome."
        else:
            why = f"“{(target if action == CHECK else action).label}” is {tried}, but never after “{state.label}”."
        return Idea(
            origin="like-state",
            subject=(state.id, action.id, target.id),
            confidence=confidence,
            rationale=why,
            title=sentence(f"{doing} after {arrival.step.text}" if state != START else doing),
            base=arrival.walk,
            steps=before + until_checked(donor.walk.steps[donor.at :], 0),
            at=len(before),
        )

    def _prepared(self, arrival: Use, donor: Use) -> tuple[Step, ...]:
        """The steps that reach the state, and whatever else the action is given in its own scenario."""
        steps = arrival.walk.steps[: arrival.at + 1]
        if not steps or any(step.type != "given" for step in steps):
            return steps
        have = {self._ground.term(Use(arrival.walk, at)).family for at in range(len(steps))}
        givens = [Use(donor.walk, at) for at in range(donor.walk.hops[0].source_at)]
        needed = [
            g.step for g in givens if g.step.type == "given" and self._ground.term(g).family not in have
        ]
        return (*steps[:-1], *needed, steps[-1])

    def _further_checks(self, uses: list[Use]) -> set[Term]:
        """The Thens after the first are no states, but they are tested."""
        found = set()
        for walk, at in uses:
            for index in range(at + 1, len(walk.steps)):
                if walk.steps[index].type != "then":
                    break
                found.add(self._ground.term(Use(walk, index)))
        return found


def _kind(state: Term) -> str:
    return state.family or state.id
