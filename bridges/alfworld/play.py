"""Plays one ALFWorld game on TextWorld. Each line of input is a JSON request, and gets one line of JSON back."""

import json
import os
import sys
from typing import TextIO, TypedDict

import textworld
from alfworld.agents.environment.alfred_tw_env import AlfredDemangler
from textworld.envs.pddl import PddlEnv


class Opening(TypedDict):
    """The first request. Every later one is a command, as a string."""

    game: dict[str, object]
    plan: bool


def answer(channel: TextIO, state: textworld.GameState) -> None:
    reply = {"text": state.feedback, "won": bool(state["won"]), "plan": state.get("extra.walkthrough")}
    print(json.dumps(reply), file=channel, flush=True)


def main() -> None:
    # The planner's C++ prints to standard output, so replies get a descriptor of their own.
    channel = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    opening: Opening = json.loads(sys.stdin.readline())
    infos = textworld.EnvInfos(won=True, extras=["walkthrough"] if opening["plan"] else [])
    game = AlfredDemangler(PddlEnv(infos))
    game.load(opening["game"])
    answer(channel, game.reset())
    for line in sys.stdin:
        state, _score, _done = game.step(json.loads(line))
        answer(channel, state)


if __name__ == "__main__":
    main()
