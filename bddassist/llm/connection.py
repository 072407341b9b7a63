"""Requests to a model server: bounded, interruptible, and failing only in words that hold no key."""

import asyncio
import os
import re
import time
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import wait
from threading import Thread
from typing import Any, TypeVar

import httpx2
import openai
from langchain_core.messages import AIMessage
from langchain_openai.chat_models.base import BaseChatOpenAI  # ChatOpenAI renames max_tokens for all servers
from pydantic import SecretStr

from bddassist.llm.address import KEY_VARIABLE, Address
from bddassist.llm.faults import SLOW, Fault, fault_behind, fault_in_naming
from bddassist.llm.limits import TOO_LONG, TimedOut, always_limited, check_limit
from bddassist.llm.turns import Turn
from step_index.errors import UserError

T = TypeVar("T")

CONNECT_SECONDS = 5.0
SLOW_SECONDS = 10.0  # a limit that ends sooner says nothing of the server
HEADERS = {"accept", "accept-encoding", "content-length", "content-type", "host", "user-agent"}
HEADERS |= {"x-stainless-raw-response"}  # the client reads this one back
EXTRAS = {"logprobs", "top_logprobs", "response_format"}
NO_ROOM = re.compile(r"context[ _](size|length|window)", re.IGNORECASE)
SPECIAL_TOKEN = re.compile(r"<(?=\|\w+\|>)")

# Cancelling a task hangs up, which makes the server stop working; a blocked thread could not be cancelled.
_loop = asyncio.new_event_loop()
Thread(target=_loop.run_forever, daemon=True, name="model-server").start()


class Connection:
    def __init__(self, address: Address, on_fault: Callable[[UserError], None]) -> None:
        self.address = address
        self.refused: set[str] = set()  # options that this server does not take
        self._on_fault = on_fault
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise UserError(f"{KEY_VARIABLE} holds characters that no key has.", "Copy the key again.")
        self._client = BaseChatOpenAI(
            base_url=address.url,
            api_key=SecretStr("unused"),
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            max_retries=1,
            use_responses_api=False,
            openai_proxy=None,
            http_socket_options=(),
            # It follows no redirect, and what is meant for this computer passes through no proxy.
            http_async_client=httpx2.AsyncClient(
                verify=httpx2.create_ssl_context(),
                trust_env=not address.on_this_computer,
                event_hooks={"request": [self._keep_own_headers]},
            ),
        )
        self.model = self._client.model_name = self._chosen(self._run(self._served()))

    def ask(self, turns: Sequence[Turn], **options: Any) -> AIMessage:
        # Servers read a marker such as <|im_end|> in anyone's text as the real thing.
        messages = [
            (role, SPECIAL_TOKEN.sub("< ", text).encode(errors="replace").decode()) for role, text in turns
        ]
        return self._run(self._ask(messages, {"temperature": 0, **options}))

    def give_up(self, fault: Fault) -> UserError:
        """Tells the owner that the server is of no use for now, and returns the error to raise."""
        error = UserError(f"The model server at {self.address.host} {fault.cause}.", fault.remedy)
        self._on_fault(error)
        return error

    async def _keep_own_headers(self, request: httpx2.Request) -> None:
        """The client adds keys and ids from OPENAI_ variables, which were not meant for this server."""
        for name in request.headers.keys() - HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    async def _served(self) -> list[str]:
        try:
            listing = await self._client.root_async_client.models.list()
        except (openai.NotFoundError, openai.PermissionDeniedError):
            if self.address.model:  # some services list nothing
                return []
            raise
        return [str(model.id) for model in listing.data]

    def _chosen(self, served: list[str]) -> str:
        named = self.address.model
        if named and (not served or {named, f"{named}:latest", f"models/{named}"} & {*served}):
            return named
        if not named and len(served) == 1:
            return served[0]
        raise self.give_up(fault_in_naming(named, served, self.address.url))

    async def _ask(self, messages: Sequence[tuple[str, str]], options: dict[str, Any]) -> AIMessage:
        """Leaves out the options that the server rejects, and remembers them once that has helped."""
        left_out = set(self.refused)
        while True:
            sent = {name: value for name, value in options.items() if name not in left_out}
            try:
                answer = await self._client.ainvoke(messages, extra_body=sent)
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                if NO_ROOM.search(error.message):
                    raise TOO_LONG from None
                suspects = {name for name in sent if name in error.message} or EXTRAS & sent.keys()
                if not suspects:
                    raise
                left_out |= suspects
            else:
                self.refused |= left_out
                return answer

    def _run(self, request: Coroutine[Any, Any, T]) -> T:
        started = time.monotonic()
        with always_limited():
            future = asyncio.run_coroutine_threadsafe(request, _loop)
            try:
                check_limit()
                while not wait([future], 0.05).done:
                    check_limit()
                return future.result()
            except TimedOut:
                if time.monotonic() - started < SLOW_SECONDS:
                    raise
                raise self.give_up(SLOW) from None
            except UserError:
                raise
            except Exception as error:
                raise self.give_up(fault_behind(error, self._key)) from None  # a traceback could show the key
            finally:
                future.cancel()
