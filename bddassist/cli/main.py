"""Chooses the command. Only that command's module is imported, which keeps every start quick."""

import argparse
import atexit
import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path

from step_index.errors import UserError

COMMANDS = {
    "ui": "open the web app (the default)",
    "chat": "hold the same conversation in a terminal",
    "match": "turn a request in plain words into a step with its values",
    "search": "list the steps nearest to some words",
    "check": "find undefined, ambiguous, unused and near-duplicate steps",
    "run": "run scenarios",
    "stub": "write a pending step for every undefined line",
    "glue": "draft the code of missing steps",
    "graph": "print the scenarios as a graph of states and actions",
    "gaps": "propose scenarios worth adding",
    "models": "list and download models",
    "train": "fine-tune the models on this project",
}
CANNOT_DO_IT = 2
INTERRUPTED = 130


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = ["ui", *arguments]
    parser = argparse.ArgumentParser(
        prog="bddassist", description="An assistant for behaviour-driven testing."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == arguments[0]:
            module = import_module(f"bddassist.cli.{name}")
            command.add_argument(
                "--project",
                type=Path,
                default=Path(),
                metavar="DIR",
                help="the project's folder (default: here)",
            )
            command.set_defaults(run=module.run)
            module.configure(command)
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows writes to files and pipes in a legacy encoding
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    atexit.register(gc.freeze)  # or Python looks through every object once more before it ends
    try:
        status: int = options.run(options)
    except UserError as error:
        print(error, file=sys.stderr)
        return CANNOT_DO_IT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CANNOT_DO_IT
    return status
