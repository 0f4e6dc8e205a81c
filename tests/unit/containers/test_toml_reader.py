import contextlib
import datetime
import random
import re

import pytest
import tomlkit
import tomllib
from ansible_collections.gpufleet.stack.plugins.module_utils.components.containers.config_text import Malformed
from ansible_collections.gpufleet.stack.plugins.module_utils.components.containers.toml_reader import loads
from hypothesis import given
from hypothesis import strategies as st

text = st.text("ab.\"'\\#[]= \n\té€", max_size=8)
scalars = text | st.booleans() | st.integers(-(2**40), 2**40) | st.floats(allow_nan=False)
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(text, inner, max_size=3), max_leaves=8
)


@given(st.dictionaries(text, values, max_size=4))
def test_it_reads_what_tomlkit_reads(data):
    written = tomlkit.dumps(data)
    assert loads(written) == tomlkit.parse(written).unwrap()


@pytest.mark.parametrize(
    "written",
    [
        "a . \"b.c\" . 'd' = { e.f = 0x10, g = [1_000, [], {h = -1.5e3},] } # note",
        'a = """\nx\\\n   y "" \\u00e9""""\nb = \'\'\'\n[not.a.table]\n\'\'\'',
        "[[a]]\nb = 1\n[a.c]\nd = 2\n[[a]]\n[a.c]\n",
        "[a.b]\n[c]\n[a]\nd.e = 1\n[a.d.f]",
        "a = [ # why\n  'x', # so\n]\n",
    ],
)
def test_forms_that_people_type(written):
    assert loads(written) == tomlkit.parse(written).unwrap()


@pytest.mark.parametrize(
    "written",
    [
        "a = 1\na = 2",
        "[a]\n[a]",
        "a.b = 1\n[a]",
        "a = {b = 1}\n[a.c]",
        "a = 1\n[a.b]",
        "\npassword = hunter2",
        '\npassword = "hunter2',
        '\npassword = "hunter2\\q"',
        "\n[plugins",
        "\nversion 2",
        "a = [1\n2]",
        "\na = 1 b = 2",
    ],
)
def test_a_fault_is_named_by_its_line_and_not_quoted(written):
    with pytest.raises(Malformed) as caught:
        loads(written)
    assert caught.value.line == 2
    assert "hunter2" not in caught.value.reason


@given(st.text("a1.=\"'[]{},#\\ \n", max_size=30))
def test_any_text_is_read_or_refused(written):
    with contextlib.suppress(Malformed):
        assert isinstance(loads(written), dict)


def test_endless_nesting_is_refused():
    with pytest.raises(Malformed, match="nested"):
        loads("a = " + "[" * 100_000)


KEYS = ["a", "b", "c", "a.b", "a.b.c", "b.a", '"a"', "'b'", '""', "1", "a . c"]
WORDS = r"""0 1 -1 +7 01 00 -0 1_0 1__0 _1 0x1F 0X1F -0x1 0x_1 0o7 0o8 0b1 1.5 1. .5 01.5 1e3 1e03 1E+1_0 1e inf -inf
nan Inf infinity true false True 1979-05-27 1979-13-45 1979-02-30 1979-05-27T07:32:00Z 1979-05-27T25:32:00
07:32:00.5 07:61:00 1979-05-27t07:32:00-07:00 "x" "" 'x' "\n" "\q" "\u00e9" "\ud800" "\U00110000"
'a\b' [] {}""".split()  # noqa: SIM905
WORDS += ['"""a\n"b"""', '"""a\\\n  b"""', '"""a""""', '"""a""""""', "'''a''''", '"\x01"', "'\x7f'", '"\t"']
# What TOML 1.1 adds: the escape \e, and in an inline table a line break or a last comma.
NEWER = re.compile(r"\\e|\{.*\n.*\}|,\s*\}", re.DOTALL)


def some_value(dice, depth=0):
    kind, several = dice.random() + depth / 8, range(dice.randrange(3))
    if kind < 0.15:
        return "[" + ", ".join(some_value(dice, depth + 1) for _item in several) + "]"
    if kind < 0.3:
        return "{" + ", ".join(f"{dice.choice(KEYS)} = {some_value(dice, depth + 1)}" for _pair in several) + "}"
    return dice.choice(WORDS) if kind < 0.6 else "1"


def some_document(dice):
    forms = ["[{0}]", "[[{0}]]", "{0} = {1}", "{0} = {1}", "{0}={1} # note"]
    lines = [dice.choice(forms).format(dice.choice(KEYS), some_value(dice)) for _line in range(dice.randint(1, 5))]
    written = "\n".join(lines)
    at = dice.randrange(len(written))
    slip = dice.choice(["", *"\"'[]{}=.,#\\ \n0_\x00"])
    return written if dice.random() < 0.7 else written[:at] + slip + written[at + dice.randrange(2) :]


def comparable(value):
    """Our dates stay text, and nan equals nothing."""
    if isinstance(value, dict):
        return {key: comparable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [comparable(item) for item in value]
    is_date = isinstance(value, datetime.date | datetime.time) or re.match(r"\d{4}-\d\d-|\d\d:\d\d:", str(value))
    return "a date" if is_date else repr(value)


def reading(load, refusal, written):
    try:
        return comparable(load(written))
    except refusal:
        return None


def test_it_agrees_with_tomllib_on_random_documents():
    dice, verdicts = random.Random(1), []
    for written in (some_document(dice) for _document in range(20_000)):
        theirs, ours = reading(tomllib.loads, tomllib.TOMLDecodeError, written), reading(loads, Malformed, written)
        assert ours == theirs or (theirs is None and NEWER.search(written)), written
        verdicts.append(theirs is None)
    assert 0.2 < sum(verdicts) / len(verdicts) < 0.8
