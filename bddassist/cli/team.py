"""Where `bddassist ui` listens: on loopback for one person, or under a team's address."""

import os
from argparse import ArgumentParser, Namespace
from urllib.parse import urlsplit

from bddassist.llm.address import is_loopback
from step_index.errors import UserError

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8501


def add_team_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--team",
        default=os.environ.get("BDDASSIST_TEAM_URL"),
        metavar="URL",
        help="serve this one project to a team, which opens it at this address",
    )
    parser.add_argument(
        "--listen",
        metavar="ADDRESS",
        help="with --team, the network address to listen on (default: all, unless URL names this computer)",
    )


def server_flags(options: Namespace) -> list[str]:
    """Streamlit's flags. For a team it also checks all that would otherwise fail in someone's browser."""
    if not options.team:
        if options.listen:
            raise UserError("Only a team’s server listens beyond this computer.", "Add --team URL.")
        port = [] if options.port is None else [f"--server.port={options.port}"]
        return [f"--server.address={LOOPBACK}", *port]

    from bddassist.web import gate
    from bddassist.web.keys import team_keys
    from step_index.project import read_project

    address = gate.team_address(options.team)
    team_keys()
    os.environ["BDDASSIST_PROJECT"] = str(read_project(options.project).root)
    os.environ[gate.TEAM_VARIABLE] = address
    parts = urlsplit(address)
    host = parts.hostname or ""
    return [
        f"--server.address={options.listen or (LOOPBACK if is_loopback(host) else '0.0.0.0')}",
        f"--server.port={options.port or parts.port or USUAL_PORT}",
        *(f"--server.allowedHosts={name}" for name in (host, LOOPBACK, "localhost")),
    ]
