"""Checking a specialist's table by the general solver's best response on the plain tree."""

import rehydrate
from helpers import all_states
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.sequence_form import best_response
from rehydrate_solvers.sequence_form.build import walk


def certified(game, probabilities):
    """Values and exploitability. `probabilities` maps a state to {action: probability}."""
    odds = {}
    for state in all_states(game.new_initial_state()):
        if state.current_player() >= 0 and (key := state.information_state_string()) not in odds:
            odds[key] = probabilities(state)
    form = walk(game, Budget(), len(odds))
    strategy = form.uniform()
    for infoset in range(form.sets):
        for sequence in range(*form.tree.first[infoset : infoset + 2]):
            strategy[sequence] = odds[form.keys[infoset]][form.action[sequence]]
    return best_response.certify(form, strategy)


def with_changes(table, **arrays):
    return rehydrate.StrategyTable(table.game, table.header, table.rows, table.extras | arrays)
