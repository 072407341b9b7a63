"""Custom field types of `parse` patterns. All that matters of a converter is its `pattern`."""

from typing import Any

from step_index.patterns.syntaxes import ANYTHING
from step_index.readers.python.expressions import set_attribute
from step_index.readers.python.operations import spread
from step_index.readers.python.values import HOLE, Class, Function, Instance, Native, Partial, as_text

_CARDINALITIES = {
    **dict.fromkeys(("with_optional", "with_zero_or_one"), "(%s)?"),
    **dict.fromkeys(("with_many", "with_one_or_more"), r"(%s)(\s*SEPARATOR\s*(%s))*"),
    **dict.fromkeys(("with_many0", "with_zero_or_more"), r"(%s)?(\s*SEPARATOR\s*(%s))*"),
}


def pattern_of(converter: Any) -> str:
    """Holds HOLE if reading cannot tell."""
    if isinstance(converter, Partial):
        converter = converter.function
    if isinstance(converter, Native):  # str, int and the like
        return ANYTHING
    if not isinstance(converter, Function | Instance | Class):
        return HOLE
    owner = converter.of if isinstance(converter, Instance) else None
    inherited = owner.attributes.get("pattern", ANYTHING) if owner else ANYTHING
    return str(as_text(converter.attributes.get("pattern", inherited)))


def parse_type_functions() -> dict[str, Native]:
    builders = {
        "make_enum": Native(_one_of),
        "make_choice": Native(_one_of),
        "make_choice2": Native(_one_of),
        "make_list": Native(lambda *_, **__: _repeated(_CARDINALITIES["with_many"], None, ANYTHING)),
        "make_variant": Native(
            lambda converters, **_: _converter("|".join(f"({pattern_of(c)})" for c in spread(converters)))
        ),
    }
    for name, schema in _CARDINALITIES.items():
        builders[name] = Native(lambda *given, schema=schema, **named: _repeated(schema, *given, **named))
    owners = ("parse_type", "parse_type.builder", "behave.cucumber_expression")
    return {
        **{f"{owner}.TypeBuilder.{name}": builder for owner in owners for name, builder in builders.items()},
        "parse.with_pattern": Native(_with_pattern),
    }


def _converter(pattern: str) -> Instance:
    return Instance({"pattern": pattern})


def _with_pattern(pattern: Any, regex_group_count: Any = None) -> Native:
    def decorate(converter: Any) -> Any:
        if not isinstance(converter, Function | Instance | Class):
            return _converter(pattern)
        set_attribute(converter, "pattern", pattern)
        return converter

    return Native(decorate)


def _one_of(choices: Any = None, *_: Any, enum_mappings: Any = None, **__: Any) -> Instance:
    items = spread(enum_mappings if choices is None else choices)
    names = [item.attributes.get("name") if isinstance(item, Instance) else item for item in items]
    return _converter("|".join(str(as_text(name)) for name in names))


def _repeated(schema: str, converter: Any, pattern: str | None = None, listsep: str = ",") -> Instance:
    return _converter(schema.replace("SEPARATOR", listsep).replace("%s", pattern or pattern_of(converter)))
