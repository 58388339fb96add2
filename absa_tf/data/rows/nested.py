"""What a row holds inside its objects and lists, under names such as `rating.comment`."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from absa_tf.data.rows.building import UNDECODED, ParsedRow
from absa_tf.data.rows.columns import column_key
from absa_tf.data.rows.options import ReadOptions

IN_LIST = "[]"
_MOST_FIELDS = 100  # An object with more is keyed by ids, which make no columns.


def leaves(name: str, value: Any, *, in_lists: bool = True) -> Iterator[tuple[str, Any]]:
    """The innermost values. Those of a list share a name, such as `comments[].body`."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(f"{name}.{key}", item, in_lists=in_lists)
    elif in_lists and isinstance(value, list):
        for item in value:
            if isinstance(item, str | dict | list):
                yield from leaves(name + IN_LIST, item)
    else:
        yield name, value


def nested_fields(first: Sequence[ParsedRow], *, in_lists: bool = False) -> dict[str, str]:
    """The fields that could be columns, each with the key that holds it."""
    by_key: dict[str, dict[str, None]] = {}
    for parsed in first:
        for key, value in parsed.values.items():
            if isinstance(value, dict) or (in_lists and isinstance(value, list)):
                names = (name for name, _ in leaves(key, value, in_lists=in_lists))
                by_key.setdefault(key, {}).update(dict.fromkeys(names))
    return {
        name: key
        for key, names in by_key.items()
        if in_lists or len(names) <= _MOST_FIELDS
        for name in names
        if not UNDECODED.search(name)
    }


def asked_fields(
    header: Sequence[str], first: Sequence[ParsedRow], options: ReadOptions, has_more: bool
) -> dict[str, str]:
    """The fields that `options` name. If the file `has_more` rows, one may start further down."""
    others = (name for option, name in vars(options).items() if option.endswith("_column"))
    asked = [one for one in (*options.text_columns, *others) if one and isinstance(one, str)]
    keys = {column_key(name) for name in header}
    asked = [
        one
        for one in asked
        if one not in header and (IN_LIST in one or column_key(one) not in keys)
    ]
    fields = nested_fields(first, in_lists=True) if asked else {}
    found: dict[str, Any] = {}
    for one in asked:
        names = [one] if one in fields else [n for n in fields if column_key(n) == column_key(one)]
        found |= {name: fields[name] for name in names}
        key = one.partition(".")[0].removesuffix(IN_LIST)
        may_nest = all(isinstance(parsed.values.get(key), dict | list | None) for parsed in first)
        if not names and has_more and key in header and may_nest:
            found[one] = key
    return found


def spread_header(
    header: Sequence[str], first: Sequence[ParsedRow], fields: Mapping[str, str]
) -> list[str]:
    """With the `fields` in the place of their keys. A key stays if it also holds other things."""
    names = []
    for key in dict.fromkeys([*header, *fields.values()]):
        inner = [name for name, holder in fields.items() if holder == key]
        if not inner or any(not isinstance(e.values.get(key), dict | None) for e in first):
            names.append(key)
        names += inner
    return list(dict.fromkeys(names))


def spread(parsed: ParsedRow, keys: Collection[str], joined: Mapping[str, str]) -> ParsedRow:
    """With the objects at `keys` as cells. A field in `joined` has a list's texts as paragraphs."""
    values: dict[str, Any] = {}
    for key, value in parsed.values.items():
        if key in keys and isinstance(value, dict):
            for name, cell in leaves(key, value, in_lists=False):
                values[name + "_" * (name in parsed.values)] = cell
        elif key not in keys or value is not None:
            values[key] = value
    for name, key in joined.items():
        cells = (cell for one, cell in leaves(key, parsed.values.get(key)) if one == name)
        values[name] = "\n\n".join(cell for cell in cells if isinstance(cell, str))
    return parsed._replace(values=values)
