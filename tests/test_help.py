"""`help()` is the reference."""

import inspect
import pydoc
import typing

import pytest

import openclaw_core as oc
from openclaw_core import gateway

PUBLIC = {name: getattr(oc, name) for name in dir(oc)} | {
    name: getattr(gateway, name) for name in gateway.__all__
}


def members(value):
    own = vars(value) if inspect.isclass(value) else {}
    found = {name: getattr(value, name) for name in own if not name.startswith("_")}
    return {name: each for name, each in found.items() if inspect.isroutine(each) or type(each) is property}


def test_dir_lists_the_public_names_and_nothing_else():
    assert set(dir(oc)) == {
        *oc.__all__,
        "FsspecHost",
        "PostgresHost",
        "ClawHub",
        "Offer",
        "Release",
        "LocalEmbedder",
    }
    assert "init_workspace" in pydoc.plaintext.document(oc)


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_and_its_members_have_docstrings(name):
    value = PUBLIC[name]
    assert not (value.__doc__ or f"{name}(").startswith(f"{name}(")  # As a dataclass's default does.
    assert [member for member, each in members(value).items() if not inspect.getdoc(each)] == []


@pytest.mark.parametrize("name", PUBLIC)
def test_a_signature_is_short_enough_to_read(name):
    value = PUBLIC[name]
    if not (inspect.isclass(value) and issubclass(value, Exception | list | dict)):
        shown = [f"{each.name}={each.default!r}" for each in inspect.signature(value).parameters.values()]
        assert len(", ".join(shown)) < 400


@pytest.mark.parametrize("facade", [oc.Workspace, oc.Prompt, oc.Chat, oc.Turn, oc.Memory, gateway.Transcript])
def test_the_types_that_we_return_are_exported(facade):
    for name, each in members(facade).items():
        returned = typing.get_type_hints(getattr(each, "fget", each), localns=PUBLIC)["return"]
        kinds = (returned, *typing.get_args(returned))
        ours = [kind for kind in kinds if getattr(kind, "__module__", "").startswith("openclaw_core")]
        assert all(kind in PUBLIC.values() for kind in ours), name
