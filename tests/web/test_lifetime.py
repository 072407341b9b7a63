"""What happens around a running app: other programs, a changing project and a killed process."""

import json
import os
import select
import socket
import subprocess
import sys

from playwright.sync_api import expect

from bddassist.scenarios.example import copy_example
from tests.web.driver import Chat, running

# The app, which writes down each host that it names to the network, and reaches none but its own.
WATCHED = """
import json, os, sys
def watch(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto"):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    with open(os.environ["HOSTS"], "a") as log:
        print(json.dumps(host), file=log)
    if host not in ("127.0.0.1", "::1"):
        raise OSError(host)
sys.addaudithook(watch)
from bddassist.cli.main import main
main(["ui", "--port=0"])
"""
HONK = '@when("the driver honks {times:d} times")\ndef honk(context, times):\n    pass\n'


def test_a_whole_conversation_stays_on_this_computer_and_outlives_a_killed_process(tab, tmp_path):
    project, hosts, asked = copy_example(tmp_path / "my racing é"), tmp_path / "hosts", []
    tab.on("request", lambda request: asked.append(request.url))
    with socket.create_server(("127.0.0.1", 0)) as tracer:
        inherited = {
            "LANGSMITH_TRACING": "true",
            "LANGSMITH_ENDPOINT": f"http://127.0.0.1:{tracer.getsockname()[1]}",
            "LANGSMITH_API_KEY": "a key",
        }
        with running(project, command=("-c", WATCHED), HOSTS=str(hosts), **inherited) as app:
            tab.goto(app.link)
            chat = Chat(tab)
            chat.say("What can I check about fuel?")
            chat.add("Given a standard car", "When the driver accelerates for half a minute")
            for message in ("run it", "save", "yes", "Then the speed is above 90 km/h"):
                chat.say(message)
            expect(chat.messages).to_contain_text("Saved in")
            address = tab.url
        assert not select.select([tracer], [], [], 0)[0]
    assert set(map(json.loads, hosts.read_text().splitlines())) - {"::1"} == {"127.0.0.1"}
    assert all(url.startswith(app.url) for url in asked)

    with running(project) as again:
        tab.goto(address.replace(app.url, again.url))
        chat = Chat(tab)
        expect(chat.steps).to_have_count(2)
        expect(chat.card).to_contain_text("above 90 km/h")


def test_the_project_is_followed_as_a_branch_comes_and_goes(chat, app):
    steps, features = app.folder / "features" / "steps" / "horn.py", app.folder / "features"
    steps.write_text(HONK, "utf-8")
    try:
        chat.add("When the driver honks twice")
        expect(chat.steps).to_have_text(["When the driver honks 2 times"])
        chat.say("When the driver honks 3 times")
    finally:
        steps.unlink()
    chat.card.get_by_label("times").fill("4")
    chat.click("Confirm")
    expect(chat.messages.locator(".warning")).to_contain_text("changed or removed")
    expect(chat.steps).to_contain_text(["no such step yet"])

    away = features.rename(app.folder.parent / "away")
    try:
        chat.page.reload()
        expect(chat.page.locator(".note.error")).to_contain_text("No feature files")
        expect(chat.steps).to_contain_text(["honks 2 times"])
    finally:
        away.rename(features)
    chat.add("Given a standard car")
    expect(chat.page.locator(".note.error")).to_have_count(0)


def test_the_first_page_waits_for_no_heavy_library():
    code = "import sys, bddassist.web.shell, bddassist.web.chat.talk; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    heavy = {"faiss", "langchain_core", "onnxruntime", "pandas", "pint", "scipy", "spacy"}
    assert heavy.isdisjoint(loaded.split())


def test_onnxruntime_gathers_no_telemetry(tmp_path):
    """It would send it from native code, unseen by the watch above, after storing it in the home folder."""
    inherited = {name: text for name, text in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    code = "import bddassist.workspace as w, step_index.search.encoder as e; e.Encoder(w.WEIGHTS / 'encoder')"
    subprocess.run([sys.executable, "-c", code], env=inherited | {"HOME": str(tmp_path)}, check=True)
    assert not list(tmp_path.iterdir())
