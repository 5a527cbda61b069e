"""A typed function, with the JSON schema and the error handling that a model needs."""

import asyncio
import inspect
import json
import logging
from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import cache, update_wrapper
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from ..errors import AccessDenied, OpenClawError, UsageError
from ..plaintext import one_line

Result = dict[str, Any]


class Tool:
    """Call it like the function that it wraps, or give `run` the arguments that a model sent."""

    def __init__(self, function: Callable[..., Result]) -> None:
        update_wrapper(self, function)
        self._function = function
        self._arguments, self._schema = _describe(getattr(function, "__func__", function))
        self.name = function.__name__
        self.description = " ".join(str(function.__doc__).split())

    @property
    def schema(self) -> dict[str, Any]:
        """The JSON schema of the arguments."""
        return deepcopy(self._schema)

    def __call__(self, *args: Any, **kwargs: Any) -> str:
        """The result as JSON. A mistake or a refusal is `{"error": …}`, for the model to act on."""
        return self.run(dict(zip(self._arguments.model_fields, args, strict=False)) | kwargs)

    def run(self, arguments: Mapping[str, Any] | str) -> str:
        # A lone surrogate, as in a file name that is not UTF-8, comes out as its JSON escape.
        return (
            json.dumps(self.result(arguments), ensure_ascii=False).encode(errors="backslashreplace").decode()
        )

    async def arun(self, arguments: Mapping[str, Any] | str) -> str:
        """`run`, in a worker thread."""
        return await asyncio.to_thread(self.run, arguments)

    def result(self, arguments: Mapping[str, Any] | str) -> Result:
        """What `run` returns, before it is made JSON."""
        try:
            if isinstance(arguments, str):
                checked = self._arguments.model_validate_json(arguments or "{}")
            else:
                checked = self._arguments.model_validate(arguments)
        except ValidationError as error:
            problems = (
                f"{'.'.join(map(str, each['loc'])) or 'arguments'}: {each['msg']}" for each in error.errors()
            )
            return {
                "error": f"{'; '.join(problems)}. {self.name} takes: {', '.join(self._schema['properties'])}"
            }
        try:
            return self._function(**dict(checked))
        except (UsageError, AccessDenied) as error:
            return {"error": str(error)}
        except OpenClawError as error:
            # The cause may name the operator's files, so it goes to the log and not to the chat.
            logging.getLogger("openclaw_core").error("%s failed: %s", self.name, one_line(str(error)))
            return {"error": f"{self.name} failed ({type(error).__name__}); the operator's log has the cause"}

    def __repr__(self) -> str:
        return f"<Tool {self.name}>"


@cache
def _describe(function: Callable[..., Result]) -> tuple[type[BaseModel], dict[str, Any]]:
    fields: dict[str, Any] = {
        name: (parameter.annotation, ... if parameter.default is parameter.empty else parameter.default)
        for name, parameter in inspect.signature(function).parameters.items()
        if name != "self"
    }
    model = create_model(
        function.__name__, __config__=ConfigDict(extra="forbid", populate_by_name=True), **fields
    )
    schema = model.model_json_schema()
    for part in (schema, *schema["properties"].values()):
        part.pop("title", None)
    return model, schema
