import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.builds import conda, pip
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.plugin_utils.sources import products
from ansible_collections.gpufleet.stack.plugins.plugin_utils.sources.build_locks import BuildLocks

SIX = "six==1.17.0 --hash=sha256:ab  # six-1.17.0-py3-none-any.whl\n"


@pytest.fixture
def locks(tmp_path):
    return BuildLocks(tmp_path / ".gpufleet.lock")


def attached(locks):
    order = {"name": "e-1", "kind": "environment", "lock": "e"}
    locks.attach(order)
    return order


@pytest.mark.parametrize(
    ("name", "pin"),
    [
        ("Keras_Preprocessing-1.1.2-py2.py3-none-any.whl", "Keras_Preprocessing==1.1.2"),
        ("libclang-18.1.1-1-py2.py3-none-manylinux2010_x86_64.whl", "libclang==18.1.1"),
        ("python-gflags-3.1.2.tar.gz", "python-gflags==3.1.2"),
    ],
)
def test_a_file_is_pinned_by_its_name(name, pin):
    assert pip.pinned(name, "ab") == f"{pin} --hash=sha256:ab  # {name}\n"


def test_a_conda_lock_without_a_hash_is_refused():
    with pytest.raises(Problem, match="SHA-256"):
        conda.through("http://127.0.0.1", "@EXPLICIT\nhttp://127.0.0.1/conda-forge/noarch/pip-24.0-0.conda\n")


def test_the_first_lock_stands_and_a_build_from_another_does_not_serve(locks):
    first, second = ({"name": "e-1", "lock": {"pip": SIX.replace("ab", digest)}} for digest in ("ab", "cd"))
    for manifest in (first, second):
        assert locks.keep(attached(locks), manifest) == []
    served = [products.serves(manifest, attached(locks)) for manifest in (first, second, {"name": "e-1"})]
    assert served == [True, False, True]


@pytest.mark.parametrize(
    "text", [b"", b"# Nothing.\n", b"<<<<<<< ours\n" + SIX.encode(), b"\xff", b"x" * (2 << 20)], ids=len
)
def test_a_damaged_lock_is_never_taken_for_none(locks, text):
    locks.folder.mkdir()
    (locks.folder / "e.pip.txt").write_bytes(text)
    with pytest.raises(Problem, match=r"e\.pip\.txt"):
        attached(locks)


def test_a_folder_that_cannot_be_written_is_a_warning(locks):
    locks.folder.write_text("")
    (warning,) = locks.keep(attached(locks), {"lock": {"pip": SIX}})
    assert (warning["id"], warning["severity"]) == ("lock-unusable", "warning")
