"""Checks JSON data against a block's annotations, with pydantic's engine.

The engine is given the schema directly: pydantic's own builder takes longer to import than all the
rest of a first prompt.
"""

from collections.abc import Mapping
from dataclasses import MISSING, fields
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic_core import CoreSchema, SchemaValidator, ValidationError
from pydantic_core import core_schema as core

from .block import Block, key_of

_SCALARS: dict[object, CoreSchema] = {
    str: core.str_schema(coerce_numbers_to_str=True),  # People write ids as numbers.
    int: core.int_schema(),
    bool: core.bool_schema(),
    Any: core.any_schema(),
}


def check(model: type, data: object) -> tuple[Any, list[tuple[tuple[int | str, ...], str]]]:
    """The block, or else the place and the nature of each fault. No value is quoted."""
    try:
        return _validator(model).validate_python(data), []
    except ValidationError as error:
        return None, [
            (each["loc"], each["msg"].removeprefix("Value error, ").replace("valid tuple", "valid list"))
            for each in error.errors()
        ]


@cache
def _validator(model: type) -> SchemaValidator:
    blocks: dict[str, Any] = {}
    root = _schema(model, blocks)
    return SchemaValidator(core.definitions_schema(root, list(blocks.values())))


def _schema(hint: Any, blocks: dict[str, Any]) -> CoreSchema:
    """`blocks` gathers the schema of each block that is met, since one may hold its own kind."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return core.no_info_before_validator_function(arguments[1], _schema(arguments[0], blocks))
    if origin is Literal:
        return core.literal_schema(list(arguments))
    if origin is tuple:
        return core.tuple_variable_schema(_schema(arguments[0], blocks))
    if origin is Mapping:
        return core.dict_schema(_SCALARS[str], _schema(arguments[1], blocks))
    if origin in (Union, UnionType):
        choices = [_schema(each, blocks) for each in arguments if each is not NoneType]
        return core.nullable_schema(core.union_schema([*choices]))
    if hint in _SCALARS:
        return _SCALARS[hint]
    if hint.__name__ not in blocks:
        blocks[hint.__name__] = None
        blocks[hint.__name__] = _block_schema(hint, blocks)
    return core.definition_reference_schema(hint.__name__)


def _block_schema(model: type[Block], blocks: dict[str, Any]) -> CoreSchema:
    hints = get_type_hints(model, include_extras=True)
    keys = {
        field.name: core.typed_dict_field(
            _schema(hints[field.name], blocks),
            required=field.default is MISSING and field.default_factory is MISSING,
            validation_alias=key_of(field.name),
        )
        for field in fields(model)
    }

    def build(data: object, check_keys: core.ValidatorFunctionWrapHandler) -> Block:
        if not isinstance(data, Mapping):
            raise ValueError("expected an object")
        given = {key: value for key, value in data.items() if value is not None}
        return model(**check_keys(given | {"givenKeys": tuple(given)}))

    return core.no_info_wrap_validator_function(build, core.typed_dict_schema(keys), ref=model.__name__)
