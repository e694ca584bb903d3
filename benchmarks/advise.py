"""How long `advise` takes to find a position that fits a story, before it starts to think.

The story is the information state of the last choice in a game between random players, cut off at
400 moves, and then the same as it would be typed.
"""

import random

import pyspiel

import rehydrate
from measure import print_header, print_machine, print_row, timed
from rehydrate.story.follow import follow, has_turns
from rehydrate_solvers.support import spiel

GAMES, MOST_MOVES, SHOWN = 5, 400, 5


def late_story(game: pyspiel.Game, rng: random.Random) -> str:
    state, story = game.new_initial_state(), ""
    for _ in range(MOST_MOVES):
        if (state := spiel.past_chance(state, rng)).is_terminal():
            break
        story = state.information_state_string(spiel.movers(state)[0])
        state = spiel.random_step(state, rng)
    return story


def slowest(game: pyspiel.Game) -> tuple[float, int]:
    """CPU seconds, and the steps of that story."""
    rng, found = random.Random(0), []
    for _ in range(GAMES):
        story = late_story(game, rng)
        typed = follow(game, story).text()
        found += [(timed(follow, game, text)[1].cpu, typed.count("\n")) for text in (story, typed)]
    return max(found)


def main() -> None:
    print_machine()
    games = {name: rehydrate.load_game(name) for name in rehydrate.game_names()}
    times = {name: slowest(game) for name, game in games.items() if has_turns(game)}
    print_header("game", "slowest, CPU seconds", "steps in that story")
    for name in dict.fromkeys([*sorted(times, key=times.get, reverse=True)[:SHOWN], "gin_rummy"]):
        print_row([name, f"{times[name][0]:.2f}", times[name][1]])


if __name__ == "__main__":
    main()
