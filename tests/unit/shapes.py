"""Holding values, and paths into them, against the collection's TypedDicts."""

import types
from typing import Any, Union, get_args, get_origin, get_type_hints, is_typeddict


def choices(kind):
    return get_args(kind) if get_origin(kind) in (Union, types.UnionType) else (kind,)


def misfits(value, kind, path=""):
    """Each place where the value is not what the type says."""
    if len(choices(kind)) > 1:
        tried = [one for one in choices(kind) if (one is type(None)) == (value is None)] or choices(kind)
        return min((misfits(value, one, path) for one in tried), key=len)
    plain = dict if is_typeddict(kind) else get_origin(kind) or kind
    if kind is not Any and not isinstance(value, (int, float) if plain is float else plain):
        return [f"{path} is {value!r:.40}"]
    if is_typeddict(kind):
        fields = get_type_hints(kind)
        wrong = [f"{path}.{key} is missing" for key in kind.__required_keys__ - set(value)]
        wrong += [f"{path}.{key} is not declared" for key in value.keys() - fields]
        return wrong + [
            bad for key in value.keys() & fields for bad in misfits(value[key], fields[key], f"{path}.{key}")
        ]
    items = value.values() if plain is dict else value if plain is list else ()
    return [bad for item in items for bad in misfits(item, get_args(kind)[-1], f"{path}[]")]


def below(kind, step):
    """The type of a key, or with `[]` that of any item. None if there is no such thing."""
    for one in choices(kind):
        if one is Any:
            return Any
        if is_typeddict(one):
            return Any if step == "[]" else get_type_hints(one).get(step)
        if get_origin(one) is dict or (get_origin(one) is list and step == "[]"):
            return get_args(one)[-1]
    return None
