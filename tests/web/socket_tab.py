"""A browser tab without the browser: it speaks Streamlit's protocol, so that twenty fit on one computer."""

import html
import re
import time
from contextlib import contextmanager

import httpx2
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

PATIENCE = 120  # seconds


def cookies_from(*links):
    """Those of a new browser that has opened these links."""
    with httpx2.Client(trust_env=False) as browser:
        for link in links:
            browser.get(link)
        return "; ".join(f"{name}={value}" for name, value in browser.cookies.items())


@contextmanager
def socket_tab(url, cookies, query="", page=""):
    headers = {"Cookie": cookies, "Origin": url}
    stream = f"{url.replace('http', 'ws')}/_stcore/stream"
    with connect(
        stream, additional_headers=headers, proxy=None, open_timeout=PATIENCE, max_size=None
    ) as socket:
        yield SocketTab(socket, query, page)


class SocketTab:
    def __init__(self, socket, query, page):
        self.socket, self.query, self.page = socket, query, page
        self.elements = {}  # by their place on the page
        self.timers = {}  # the fragments that ask to be run again, and after how many seconds
        self._due = {}
        self._run()

    @property
    def text(self):
        return _words(" ".join(self._markup()))

    @property
    def transcript(self):
        return _words(" ".join(markup for markup in self._markup() if 'class="messages"' in markup))

    @property
    def steps(self):
        return [_words(markup) for markup in self._markup() if 'class="gherkin step"' in markup]

    @property
    def buttons(self):
        return {each.button.label: each.button.id for each in self._shown() if each.HasField("button")}

    @property
    def is_waiting(self):
        return any('class="working"' in markup for markup in self._markup())

    def say(self, text, wait=True):
        (box,) = (each.chat_input for each in self._shown() if each.HasField("chat_input"))
        self._run(id=box.id, chat_input_value={"data": text})
        self.poll(lambda: not (wait and self.is_waiting))

    def click(self, label):
        self.press(self.buttons[label])

    def press(self, button_id):
        self._run(id=button_id, trigger_value=True)
        self.poll(lambda: not self.is_waiting)

    def idle(self, seconds):
        end = time.monotonic() + seconds
        self.poll(lambda: time.monotonic() >= end)

    def poll(self, is_over):
        """Runs the page's timed fragments, as a browser does."""
        deadline = time.monotonic() + PATIENCE
        while not is_over():
            assert time.monotonic() < deadline, self.text
            due = next(
                (fragment for fragment in self.timers if self._due[fragment] <= time.monotonic()), None
            )
            if due:
                self._due[due] = time.monotonic() + self.timers[due]
                self._run(due)
            else:
                time.sleep(0.02)

    def _shown(self):
        return [element for _, element in sorted(self.elements.items())]

    def _markup(self):
        return [
            each.html.body for each in self._shown() if not each.html.body.startswith(("<style", "<script"))
        ]

    def _run(self, fragment="", **widget):
        fields = [each.text_input for each in self._shown() if each.HasField("text_input")]
        widgets = [{"id": field.id, "string_value": field.default} for field in fields] + [widget] * bool(
            widget
        )
        state = {"query_string": self.query, "page_name": self.page, "widget_states": {"widgets": widgets}}
        state |= {"fragment_id": fragment, "is_auto_rerun": bool(fragment)}
        self.socket.send(BackMsg(rerun_script=state).SerializeToString())
        while self._take(ForwardMsg.FromString(self.socket.recv(PATIENCE))):
            pass

    def _take(self, message):
        """False once the page is drawn."""
        match message.WhichOneof("type"):
            case "navigation":  # only a run of the whole page sends it
                self.elements, self.timers = {}, {}
            case "delta" if message.delta.HasField("new_element"):
                assert not message.delta.new_element.HasField("exception"), message
                self.elements[tuple(message.metadata.delta_path)] = message.delta.new_element
            case "page_info_changed":
                self.query = message.page_info_changed.query_string
            case "auto_rerun":
                self.timers[message.auto_rerun.fragment_id] = message.auto_rerun.interval
                self._due[message.auto_rerun.fragment_id] = time.monotonic() + message.auto_rerun.interval
            case "script_finished":
                return message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
        return True


def _words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())
