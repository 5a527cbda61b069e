"""A typed function, with the JSON schema and the error handling that a model needs."""

import asyncio
import inspect
import json
import logging
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import WRAPPER_ASSIGNMENTS, lru_cache, update_wrapper
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic_core import from_json

from ..errors import AccessDenied, OpenClawError, UsageError
from ..session import Session
from ..text.plain import one_line

Result = dict[str, Any]


class Tool:
    """A typed function, plain or async, with the JSON schema and the error handling that a model needs.

    Its docstring is what the model is told. Call it like the function, or give `run` what a model sent.

    >>> @Tool
    ... def double(number: int) -> dict:
    ...     "Twice a number."
    ...     return {"result": 2 * number}
    >>> double.run('{"number": 21}')
    '{"result": 42}'

    Attributes:
        name: The function's name.
        description: Its docstring, on one line.
        is_async: Whether the function is.
        session: Whose rights it acts with, if it is bound to a session. No one else's chat accepts it.
    """

    def __init__(
        self, function: Callable[..., Result | Awaitable[Result]], *, session: Session | str | None = None
    ) -> None:
        update_wrapper(self, function, (*WRAPPER_ASSIGNMENTS, "__annotations__"))  # Frameworks read them.
        self.session = session
        self._function = function
        self._arguments, self._schema = _describe(getattr(function, "__func__", function))
        self.is_async = inspect.iscoroutinefunction(function)
        self.name = function.__name__
        self.description = " ".join((function.__doc__ or "").split())

    @property
    def schema(self) -> dict[str, Any]:
        """The JSON schema of the arguments."""
        schema: dict[str, Any] = from_json(self._schema)  # A copy, and faster than `deepcopy`.
        return schema

    def __call__(self, *args: Any, **kwargs: Any) -> str:
        return self.run(dict(zip(self._arguments.model_fields, args, strict=False)) | kwargs)

    def run(self, arguments: Mapping[str, Any] | str) -> str:
        """The result as JSON, for arguments as a mapping or as JSON.

        A bad argument or one of our errors comes back as `{"error": …}`, for the model to act on.
        """
        if self.is_async:
            with ThreadPoolExecutor(1) as pool:  # This thread may have a loop of its own.
                return pool.submit(asyncio.run, self.arun(arguments)).result()
        try:
            return _as_json(self._call(arguments))
        except OpenClawError as error:
            return self._refusal(error)

    async def arun(self, arguments: Mapping[str, Any] | str) -> str:
        """`run`. An async function is awaited, and a plain one runs in a worker thread."""
        if not self.is_async:
            return await asyncio.to_thread(self.run, arguments)
        try:
            return _as_json(await self._call(arguments))
        except OpenClawError as error:
            return self._refusal(error)

    def _call(self, arguments: Mapping[str, Any] | str) -> Any:
        model = self._arguments
        try:
            checked = (
                model.model_validate_json(arguments or "{}")
                if isinstance(arguments, str)
                else model.model_validate(arguments)
            )
        except ValidationError as error:
            faults = (
                f"{'.'.join(map(str, each['loc'])) or 'arguments'}: {each['msg']}" for each in error.errors()
            )
            raise UsageError(
                f"{'; '.join(faults)}. {self.name} takes: {', '.join(self.schema['properties'])}"
            ) from None
        return self._function(**dict(checked))

    def _refusal(self, error: OpenClawError) -> str:
        if isinstance(error, UsageError | AccessDenied):
            return _as_json({"error": str(error)})
        # The cause may name the operator's files, so it goes to the log and not to the chat.
        logging.getLogger("openclaw_core").error("%s failed: %s", self.name, one_line(str(error)))
        return _as_json(
            {"error": f"{self.name} failed ({type(error).__name__}); the operator's log has the cause"}
        )

    def __repr__(self) -> str:
        return f"<Tool {self.name}>"


def _as_json(result: object) -> str:
    # A lone surrogate, as in a file name that is not UTF-8, comes out as its JSON escape.
    return json.dumps(result, ensure_ascii=False).encode(errors="backslashreplace").decode()


@lru_cache(256)
def _describe(function: Callable[..., object]) -> tuple[type[BaseModel], str]:
    fields: dict[str, Any] = {
        name: (parameter.annotation, ... if parameter.default is parameter.empty else parameter.default)
        for name, parameter in inspect.signature(function, eval_str=True).parameters.items()
        if name != "self"
    }
    model = create_model(
        function.__name__, __config__=ConfigDict(extra="forbid", populate_by_name=True), **fields
    )
    schema = model.model_json_schema()
    for part in (schema, *schema["properties"].values()):
        part.pop("title", None)
    return model, json.dumps(schema)
