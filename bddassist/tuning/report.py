"""A run's findings, in words and as JSON."""

from collections import Counter
from dataclasses import asdict, dataclass

from bddassist.tuning.pairs import Split
from bddassist.tuning.trial import Comparison

SOURCES = {"correction": "corrections", "model": "reworded by the model", "rule": "reworded by rule"}


@dataclass(frozen=True)
class Finding:
    words: str
    data: dict[str, object]


def of_pairs(split: Split, rejected: Counter[str]) -> Finding:
    counts = Counter(pair.source for pair in (*split.taught, *split.held_out))
    kinds = ", ".join(f"{count} {SOURCES[source]}" for source, count in counts.items())
    lines = [f"Pairs: {kinds}. {len(split.taught)} to train on, {len(split.held_out)} held out."]
    if rejected:
        reasons = ", ".join(f"{count} {reason}" for reason, count in rejected.most_common())
        lines.append(f"Rewordings thrown out: {reasons}.")
    sizes = {"taught": len(split.taught), "held_out": len(split.held_out)}
    return Finding("\n".join(lines), {"sources": dict(counts), **sizes, "rejected": dict(rejected)})


def of_comparison(part: str, comparison: Comparison) -> Finding:
    before, after, objection = comparison.before, comparison.after, comparison.objection
    rows: list[tuple[str, object, object]] = [
        (f"{part.title()}, on {comparison.requests} held-out requests", "before", "after"),
        ("  right", before.right, after.right),
        ("  sure and right", before.sure_and_right, after.sure_and_right),
        ("  sure but wrong", before.sure_but_wrong, after.sure_but_wrong),
    ]
    if comparison.alone:
        old, new = comparison.alone
        rows.append((f"  the model alone, of {old.questions} questions", old.right, new.right))
        rows.append(("  the weight of its opinion", old.weight, new.weight))
    verdict = (
        f"The tuned {part} is not used: {objection}." if objection else f"The tuned {part} is now in use."
    )
    lines = [f"{name:<40}{left:>7}{right:>7}" for name, left, right in rows]
    lines.append(f"{comparison.won} answers got better and {comparison.lost} worse. {verdict}")
    return Finding("\n".join(lines), {"adopted": not objection, "reason": objection, **asdict(comparison)})


def of_omission(part: str, reason: str) -> Finding:
    return Finding(f"No {part} was trained. {reason}", {"adopted": False, "reason": reason})
