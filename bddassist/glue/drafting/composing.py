"""Builds bodies without a language model: starts from a near step or a likely call, and improves it."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from bddassist.english import stems
from bddassist.glue.code.snippet import Use
from bddassist.glue.code.symbols import Symbol
from bddassist.glue.drafting.adapting import adapted, without_message
from bddassist.glue.drafting.body import Body, Statement
from bddassist.glue.drafting.calling import BARE_FAILURE, arguments_for, statement_for
from bddassist.glue.drafting.checks import checks_something, review, review_names
from bddassist.glue.drafting.evidence import Evidence
from bddassist.glue.drafting.explorer import siblings, uses_of
from bddassist.glue.drafting.ranking import Ranking
from bddassist.glue.drafting.site import Site

CALLS_TRIED = 10
SWAPS_TRIED = 3
MOVES = 4
# Code that a person wrote hangs together, so the nearest step's has a lead, and each change has a cost.
LEAD = 0.07
CHANGE_COST = 0.02
FLAW = 0.03  # of each guess and each unused value
BARE_CHECK = 0.2  # the cost of a check that fails without saying why, where the project may have its own
LEAST_CHANCE = 0.3  # of a call that joins others


def compose(evidence: Evidence, ranking: Ranking) -> list[Body]:
    """Different bodies that pass the checks, best first."""
    scored: dict[str, tuple[Body, float]] = {}
    for site in evidence.reach:
        for body, score in _Composer(evidence, ranking, site).bodies():
            scored[body.code.text] = max(
                (body, score), scored.get(body.code.text, (body, -9)), key=lambda x: x[1]
            )
    ranked = sorted(scored.values(), key=lambda pair: -pair[1])
    return list(islice((body for body, _ in ranked if not review(body.code, body.site).errors), CALLS_TRIED))


class _Composer:
    def __init__(self, evidence: Evidence, ranking: Ranking, site: Site) -> None:
        self.evidence, self.ranking, self.site = evidence, ranking, site
        self.reach = evidence.reach[site]
        self._checks: dict[str, bool] = {}
        self._swapped: dict[Statement, list[Statement]] = {}

    def bodies(self) -> Iterator[tuple[Body, float]]:
        for body in (*self.adapted, *(Body(self.site, (each,)) for each in self.calls)):
            if body.statements:
                yield body, self.score(body)
                for moves in range(1, MOVES + 1):
                    better = max(self.changes(body), key=self.score, default=body)
                    if self.score(better) < self.score(body) + CHANGE_COST:
                        break
                    body = better
                    yield body, self.score(body) - moves * CHANGE_COST

    def score(self, body: Body) -> float:
        codes = [each.code for each in body.statements]
        unused = sum(all(value.name not in code.free for code in codes) for value in self.site.values)
        checks = self.site.step.type != "then" or any(map(self._is_check, body.statements))
        at_home = self.evidence.homes[self.site.file]
        fit = self.ranking.expected_f1(*codes) * (0.9 + 0.1 * at_home)
        if body.basis:
            kept = min(1, len(codes) / len(body.basis.function.body.statements))
            fit += LEAD * kept * self.evidence.nearness(body.basis)
        fit -= BARE_CHECK * any(each.code.text.endswith(BARE_FAILURE) for each in body.statements)
        return fit - FLAW * (len(body.guesses) + unused) - (not checks) - (not codes)

    def changes(self, body: Body) -> Iterator[Body]:
        for at, statement in enumerate(body.statements):
            yield body.without([statement])
            for other in self._swaps(statement, body):
                yield body.with_statement(at, other, replacing=True)
        for statement in (*self.calls, *self.borrowed):
            if self._may_join(statement, body):
                yield body.with_statement(self._place_for(statement, body), statement)

    def _may_join(self, statement: Statement, body: Body) -> bool:
        """One method on two objects, or one value in two calls, would be alternatives rather than parts."""
        used = {use.name for each in body.statements for use in uses_of(each.code)}
        new = [use.key for use in uses_of(statement.code) if use.name not in used]
        values = statement.code.free & {value.name for value in self.site.values}
        is_of_a_then = self._is_check(statement) or (statement.source and statement.source.type == "then")
        return (
            bool(is_of_a_then or self.site.step.type != "then")
            and max((self.ranking.calls.get(key, 0) for key in new), default=0) >= LEAST_CHANCE
            and not statement.guesses
            and not any(values & each.code.free for each in body.statements)
        )

    @cached_property
    def adapted(self) -> list[Body]:
        own = ((each, each.function.body) for each in self.evidence.nearest)
        return [adapted(each, code, self.site) for each, code in (*self.evidence.analogues.items(), *own)]

    @cached_property
    def calls(self) -> list[Statement]:
        reachable = islice((self.reach[key] for key in self.ranking.calls if key in self.reach), CALLS_TRIED)
        written = filter(None, (statement_for(each, self.site) for each in reachable))
        return [each for each in written if not review_names(each.code, self.site, {}).errors]

    @cached_property
    def borrowed(self) -> list[Statement]:
        """The near steps' statements that need none of the others."""
        alone = (
            each
            for body in self.adapted
            for each in body.statements
            if not each.code.declared
            and not any(each.code.free & o.code.declared.keys() for o in body.statements)
        )
        return list({each.code.text: each for each in reversed(list(alone))}.values())[::-1]

    def _place_for(self, statement: Statement, body: Body) -> int:
        """What opens another step opens ours, and a check comes last."""
        theirs = statement.source.function.body.statements if statement.source else ()
        if len(theirs) > 1 and theirs[0].api == statement.code.api:
            return 0
        checks = [at for at, each in enumerate(body.statements) if self._is_check(each)]
        is_then = self.site.step.type == "then"
        return checks[0] if is_then and checks and not self._is_check(statement) else len(body.statements)

    def _is_check(self, statement: Statement) -> bool:
        code = statement.code
        if code.text not in self._checks:
            self._checks[code.text] = checks_something(code, self.site.scope, self.site.variables)
        return self._checks[code.text]

    def _swaps(self, statement: Statement, body: Body) -> list[Statement]:
        """The statement with one member exchanged for a likelier one of the same object."""
        if statement not in self._swapped:
            self._swapped[statement] = []
            variables = self.site.variables | body.code.declared
            for use in uses_of(statement.code) if self.reach else ():
                likelier = {
                    each: chance
                    for each in siblings(use, self.site.scope, variables, self.site)
                    if (chance := self.ranking.calls.get((use.subject, each.name), 0))
                    > self.ranking.calls.get(use.key, 0)
                    and not self.evidence.words.isdisjoint(stems(each.name))
                }
                for symbol in sorted(likelier, key=lambda each: -likelier[each])[:SWAPS_TRIED]:
                    other = self._with_member(statement, use, symbol)
                    if not review_names(other.code, self.site, variables).errors:
                        self._swapped[statement].append(other)
        return self._swapped[statement]

    def _with_member(self, statement: Statement, use: Use, symbol: Symbol) -> Statement:
        code = statement.code
        if use.arguments is None:
            edits = [(each.span, symbol.name) for each in code.uses if each.key == use.key]
            return Statement(without_message(code.replaced(edits)), statement.source, statement.guesses)
        arguments, guesses = arguments_for(symbol, self.site, list(self.site.values))
        if guesses and symbol.takes(len(use.arguments)):
            arguments, guesses = list(use.arguments), (f"{symbol.name} has the arguments of {use.name}.",)
        changed = code.replaced([(use.span, f"{symbol.name}({', '.join(arguments)})")])
        return Statement(changed, statement.source, guesses)
