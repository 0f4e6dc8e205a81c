"""What our smaller parsers read is what was written, in any of the layouts that the tools or people use."""

import json

from ansible_collections.gpufleet.stack.plugins.module_utils.components.driver.gpu_settings import parse_layout
from ansible_collections.gpufleet.stack.plugins.module_utils.components.horovod.build import parse_check_build
from ansible_collections.gpufleet.stack.plugins.module_utils.core import merge
from ansible_collections.gpufleet.stack.plugins.module_utils.sources import dnf, registry
from ansible_collections.gpufleet.stack.plugins.module_utils.system import apt_entries, installer_log
from hypothesis import given
from hypothesis import strategies as st

NAMES = st.text("abc", min_size=1, max_size=4)
URLS = ["https://a.example/deb", "https://b.example/deb", "http://c.example"]
SUITES = ["stable", "testing", "/"]
NEWLINES = st.sampled_from(["\n", "\r\n"])


def some(values):
    return st.lists(st.sampled_from(values), min_size=1, unique=True)


@given(
    st.lists(st.tuples(some(URLS), some(SUITES), st.sampled_from(["", "/key.asc"])), max_size=4),
    st.sampled_from(["one line", " ", "\n ", "\n# a note\n "]),
    NEWLINES,
)
def test_apt_entries_are_read_and_only_the_matching_one_is_switched_off(stanzas, between, newline):
    written = [(url, suite, key) for urls, suites, key in stanzas for url in urls for suite in suites]
    deb822 = between != "one line"
    if deb822:
        form = "Types: deb\nURIs: {}\n# Enabled: no\nsuites: {}\nSigned-By: {}\n"
        text = " \n".join(form.format(between.join(urls), " ".join(suites), key) for urls, suites, key in stanzas)
    else:
        text = "".join(f"deb {f'[signed-by={key}]' if key else ''} {url} {suite}\n" for url, suite, key in written)
    text = text.replace("\n", newline)
    assert apt_entries.entries(text, deb822) == written

    edited, _signers = apt_entries.without(text, deb822, apt_entries.matcher(URLS[0], SUITES[0], "amd64"))
    others = [entry for entry in written if entry[:2] != (URLS[0], SUITES[0])]
    assert sorted(apt_entries.entries(edited, deb822)) == sorted(others)


@given(
    st.sampled_from(["localhost", "nvcr.io", "registry.example.org:5000"]),
    st.lists(NAMES, min_size=1, max_size=3).map("/".join),
    st.none() | NAMES,
    st.none() | st.just("sha256:" + "0" * 64),
)
def test_an_image_is_taken_apart_and_its_canonical_name_is_stable(host, path, tag, digest):
    image = registry.parse_image(f"{host}/{path}" + (f":{tag}" if tag else "") + (f"@{digest}" if digest else ""))
    assert image == (host, path, tag or "latest", digest)
    assert registry.parse_image(image.canonical).canonical == image.canonical


@given(st.dictionaries(NAMES, st.tuples(st.sampled_from(["Installing", "Upgrading", "Removing"]), st.booleans())))
def test_dnfs_table_is_read_with_wrapped_rows(rows):
    lines = ["Dependencies resolved.", "=" * 20, " Package  Arch  Version  Repository  Size", "=" * 20]
    for name, (verb, wrapped) in rows.items():
        lines += [f"{verb}:", f" {name}" + "\n" * wrapped + "      x86_64  1-1  base  9 k"]
    planned = dnf.parse_transaction("\n".join([*lines, "", "Transaction Summary"]))
    assert planned.remove == [name for name, (verb, _wrapped) in rows.items() if verb == "Removing"]
    assert planned.install == [name for name in rows if name not in planned.remove]


@given(st.permutations(range(7)), st.lists(st.booleans(), max_size=7))
def test_a_mig_layout_is_ordered_by_place_whatever_the_ids(places, filled):
    units = list(enumerate(zip(places, filled, strict=False), 7))
    instances = "".join(f"|   0  MIG 1g.10gb   19   {number}   {start}:1  |\n" for number, (start, _full) in units)
    inside = "".join(f"|   0   {number}   MIG 1g.10gb   0   0   0:1  |\n" for number, (_start, full) in units if full)
    read = [(unit["start"], unit["whole"]) for unit in parse_layout(instances, inside)]
    assert read == sorted(unit for _number, unit in units)


@given(st.dictionaries(NAMES, st.dictionaries(NAMES, st.booleans())), NEWLINES)
def test_only_horovods_ticked_items_count(sections, newline):
    lines = []
    for heading, items in sections.items():
        lines += [f"Available {heading}:", *(f"    [{'X' if on else ' '}] {name}" for name, on in items.items()), ""]
    ticked = {heading: [name for name in items if items[name]] for heading, items in sections.items()}
    assert parse_check_build(newline.join(lines)) == ticked


@given(st.lists(st.text("ab :()[\\", max_size=20), max_size=6), st.integers(0, 6))
def test_an_installers_cause_is_found_among_any_other_lines(noise, place):
    assert installer_log.explain("\n".join(noise)) is None
    noise.insert(place, "ERROR: The Nouveau kernel driver is currently in use by your system.")
    assert installer_log.explain("\n".join(noise))["id"] == "nouveau-bound"


@given(*[st.dictionaries(st.sampled_from(keys), st.integers()) for keys in ("abcd", "abef", "cdgh")])
def test_our_keys_leave_a_json_file_and_the_sites_later_ones_stay(original, ours, theirs):
    versions = [json.dumps(document).encode() for document in (original, original | ours, original | ours | theirs)]
    assert json.loads(merge.without_our_edit(*versions)) == original | theirs
