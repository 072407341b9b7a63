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
from bddassist.llm.limits import TOO_LONG, TimedOut, always_limited, check_limit, limited
from bddassist.llm.turns import Turn
from step_index.errors import UserError

T = TypeVar("T")

CONNECT_SECONDS = 5.0
LISTING_SECONDS = 15.0
SLOW_SECONDS = 15.0  # a limit that ends sooner says nothing of the server
HEADERS = {"accept", "accept-encoding", "content-length", "content-type", "host", "user-agent"}
HEADERS |= {"x-stainless-raw-response"}  # the client reads this one back
EXTRAS = {"logprobs", "top_logprobs", "response_format"}
NO_ROOM = re.compile(r"context[ _](size|length|window)", re.IGNORECASE)
SPECIAL_TOKEN = re.compile(r"<(?=\|\w+\|>)")

# Cancelling a task hangs up, which makes the server stop working; a blocked thread could not be cancelled.
_loop = asyncio.new_event_loop()
Thread(target=_loop.run_forever, daemon=True, name="model-server").start()


class ServerFault(UserError):
    """The server is of no use for now, whatever it is asked."""


class Connection:
    def __init__(self, address: Address, on_fault: Callable[[ServerFault], None] = lambda _: None) -> None:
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
                trust_env=not address.on_this_computer, event_hooks={"request": [self._keep_own_headers]}
            ),
        )
        with limited(LISTING_SECONDS):
            self.model = self._client.model_name = self._chosen(self._run(self._served()))

    def ask(self, turns: Sequence[Turn], **options: Any) -> AIMessage:
        # Servers read a marker such as <|im_end|> in anyone's text as the real thing.
        messages = [
            (role, SPECIAL_TOKEN.sub("< ", text).encode(errors="replace").decode()) for role, text in turns
        ]
        return self._run(self._ask(messages, {"temperature": 0, **options}))

    def nonsense(self) -> ServerFault:
        return self._fault("gives answers that make no sense", "Check its address, and the model it serves.")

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
        if not served:
            raise self._fault("serves no model", "Load one into it.")
        raise self._fault(
            f"has no model {named}" if named else "serves several models",
            f"Name one after its address, as in {self.address.url}#{served[0]}. "
            f"It has {', '.join(served[:8])}{' and more' * (len(served) > 8)}.",
        )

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
                if time.monotonic() - started < SLOW_SECONDS - 1:
                    raise
                raise self._fault(
                    "is too slow to answer", "Check its load, or use a smaller model."
                ) from None
            except UserError:
                raise
            except Exception as error:  # the client raises whatever a malformed answer makes it trip over
                raise self._explained(error) from None  # a traceback could show the key
            finally:
                future.cancel()

    def _explained(self, error: Exception) -> ServerFault:
        match error:
            case openai.APIConnectionError() if "CERTIFICATE" in str(error.__cause__) + str(
                error.__context__
            ):
                return self._fault(
                    "has a certificate that is not trusted", "Name its issuer in SSL_CERT_FILE."
                )
            case openai.APIConnectionError():
                return self._fault("cannot be reached", "Check that it is running, and its address.")
            case openai.AuthenticationError() | openai.PermissionDeniedError():
                cause = "refuses the key" if self._key else "wants a key"
                return self._fault(cause, f"Set {KEY_VARIABLE} to its key, and start bddassist again.")
            case openai.NotFoundError():
                return self._fault(
                    "knows no such path or model", "Check its address, which mostly ends in /v1."
                )
            case openai.APIStatusError(status_code=status, body={"message": str(said)}):
                said = " ".join((said.replace(self._key, "…") if self._key else said).split())[:200]
                return self._fault(f"answers “{said}” ({status})", "Its log may say more.")
            case openai.APIStatusError(status_code=status):
                return self._fault(f"answers with error {status}", "Check its address and its log.")
        return self.nonsense()

    def _fault(self, cause: str, remedy: str) -> ServerFault:
        fault = ServerFault(f"The model server at {self.address.host} {cause}.", remedy)
        self._on_fault(fault)
        return fault
