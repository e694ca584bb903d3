"""A user's game gets nothing that was made for one of ours, whatever it is called."""

import pytest

import rehydrate
from helpers import naive_value
from rehydrate.catalog import rules_page
from rehydrate_games.ohio import Ohio
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_solvers.bots.heuristic import Heuristic, heuristic_of
from rehydrate_solvers.specialists import deal_search
from rehydrate_solvers.tables.cache import known_table


def losing_ohio(name, **parameters):
    """Ohio, but the lower score wins. It is not registered, so it replaces no game."""

    class LosingOhio(Ohio):
        about = Ohio.about._replace(name=name, summary="The lower score wins.")

        def finish(self, returns, news):
            super().finish(returns[::-1], news)

    return type("LosingOhioGame", (CardGame,), {"rules": LosingOhio})(parameters)


@pytest.mark.parametrize("name", ["ohio", "liar", "melding", "my.game"])
def test_a_game_is_not_taken_for_a_module_of_its_name(name):
    game = losing_ohio(name, ranks=2, returns="margin")
    table = rehydrate.solve(game)
    assert table.value == naive_value(game.new_initial_state())
    assert table.value != rehydrate.solve("ohio(ranks=2,returns=margin)").value
    assert type(heuristic_of(game)) is Heuristic


def test_a_namesake_has_neither_our_table_nor_our_page():
    ours, namesake = rehydrate.load_game("ohio"), losing_ohio("ohio")
    assert known_table(ours) is not None
    assert deal_search(ours) is not None
    assert known_table(namesake) is None
    assert "The lower score wins." in rules_page(namesake)
