import contextlib

import pytest
import tomlkit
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
