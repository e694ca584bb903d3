"""The judgement of the trained bots."""

import random

import pytest

import rehydrate
from helpers import labels, naive_value, played, random_game
from rehydrate_games.last_man_standing import Step
from rehydrate_solvers.bots.compiled_search import TrainedPlayer
from rehydrate_solvers.bots.search_budget import SearchBudget
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.search.alpha_beta import AlphaBeta
from rehydrate_solvers.tables.cache import trained_table
from tables_of_cards import choice, deal, secretly_dealt

DRAW = "draw from stock"
OTHER = "2H 4H 6H 8H TH 2C 4C 6C 8C TC"


def test_thirty_one_completes_a_suit_and_knocks_with_a_high_hand():
    name = f"thirty_one({deal('2C 3D AS', 'KS QS 2H', 'KH QH 9H')})"
    assert choice(secretly_dealt(name)) == "take AS"
    assert choice(secretly_dealt(name, "take AS")) == "give 2H"
    assert choice(secretly_dealt(name, "pass")) == "knock"


def test_golf_takes_the_card_that_pairs_its_queen():
    name = f"six_card_golf({deal('QS', 'QH 3H 4H 5H 6H 7H', '3D 4D')})"
    flips = ("flip 0", "flip 1") * 2
    assert choice(secretly_dealt(name, *flips)) == "pile"
    assert choice(secretly_dealt(name, *flips, "pile")) == "place 3"


@pytest.mark.parametrize(("own", "other", "ends"), [("KH", "JD", True), ("JH", "2D", False)])
def test_golf_ends_the_round_only_when_ahead(own, other, ends):
    name = f"six_card_golf(rounds=1,columns=1,flips=1,{deal('3S', own, '9H', other)})"
    assert (choice(secretly_dealt(name, "flip 0", "flip 0", "pile")) == "place 1") == ends


def test_chinese_ten_claims_the_red_ace_and_lays_down_a_black_card():
    small = "chinese_ten(rank_set=A459K6,table_size=4,players=2,{})"
    state = secretly_dealt(small.format(deal("AH AS 4S KC", "9C 6C 5H 5S 4D")))
    assert choice(state) == "play 9C"
    assert choice(state.child(labels(state)["play 9C"])) == "claim AH"
    state = secretly_dealt(small.format(deal("KS KH KD KC", "AH AD 4S 4D 5H")))
    assert choice(state) == "play 4S"


def test_dracula_kills_a_strong_row_with_its_joker():
    name = f"dracula(rounds=1,{deal('TH', '9H 2S 3C 4S', 'RJ 2C 3D 4C')})"
    assert choice(secretly_dealt(name, "9H on 3"), 200) in ("RJ on 5", "2C on 5", "4C on 5")


@pytest.mark.parametrize("seed", range(3))
def test_dracula_values_its_last_plays_exactly_once_the_stock_is_gone(seed):
    game = rehydrate.load_game("dracula(rounds=2,rank_set=A9QK,returns=margin)")
    state = random_game(game, random.Random(seed))[-6]
    player = state.current_player()
    advice = rehydrate.make_bot(game, player, simulations=50).advise(state)
    values = [(1 - 2 * player) * naive_value(state.child(m.action)) for m in advice]
    assert [move.value for move in advice] == values


@pytest.mark.parametrize("name", ["gin_rummy", "rummy"])
def test_a_card_that_melds_is_taken_and_a_high_card_goes(name):
    hand = "3S 4S 7D 7S 9S 9D JD QD AH KH"
    assert choice(played(f"{name}({deal('5S', hand, OTHER)})")) == "take 5S from pile"
    assert choice(played(f"{name}({deal('QC', hand.replace('QD', '2D'), OTHER)})")) == DRAW
    assert choice(played(f"{name}({deal('QC', hand, OTHER, 'AC')})", DRAW)) in (
        "discard KH",
        "discard QD",
    )


def test_gin_knocks_with_the_least_and_lays_every_meld():
    name = f"gin_rummy({deal('QH', '3S 4S 5S 9S 9D 9C JD QD KD 2D', OTHER, '7C')})"
    assert choice(played(name, DRAW)) == "knock 7C"
    laid = ("knock 7C", "meld JD QD KD", "meld 9S 9D 9C")
    assert choice(played(name, DRAW, *laid)) == "meld 3S 4S 5S"


def test_rummy_finds_the_meld_that_goes_out():
    cards = deal("KD", "5S 6S 7S 8S 7H", "2H 4H 6H 8H TH", "9S")
    state = played(f"rummy(hand_size=5,{cards})", DRAW)
    bot = rehydrate.make_bot(state.get_game(), 0, simulations=1)
    while state.current_player() == 0:
        state.apply_action(bot.step(state))
    assert state.returns() == [1, -1]


def minimax(position):
    if position.is_terminal():
        return position.returns()
    results = [minimax(position.child(action)) for action in position.legal_actions()]
    return max(results, key=lambda returns: returns[position.player])


@pytest.mark.parametrize("returns", ["win", "margin"])
def test_the_scoring_half_is_valued_as_the_rules_would_have_it(returns):
    game = rehydrate.load_game(f"german_whist(ranks=5,hand_size=4,returns={returns})")
    bots = [rehydrate.make_bot(game, player, simulations=1) for player in range(2)]
    rng = random.Random(1)
    for state in [state for _ in range(10) for state in random_game(game, rng)[-9:-1]]:
        position, player = state.position, state.current_player()
        advice = bots[player].advise(state)
        values = [minimax(position.child(move.action))[player] for move in advice]
        assert [move.value for move in advice] == values
        assert [move.value for move in advice if move.probability] == [max(values)]


def test_whist_pays_for_a_good_prize_and_ducks_a_poor_one():
    hands = "5H 6H 7D", "3H 9H 2C"
    good = played(f"german_whist(hand_size=3,{deal('AS', *hands)})", "5H")
    assert choice(good) == "9H"
    hands = "5H 6H 8D", "3H 9H 7D"
    poor = played(f"german_whist(hand_size=3,{deal('2S', *hands, 'KC 2D')})", "8D", "7D", "5H")
    assert choice(poor) == "3H"


def test_whist_hands_too_large_to_search_are_still_played():
    game = rehydrate.load_game("german_whist(hand_size=25)")
    state = random_game(game, random.Random(0))[-50]
    assert choice(state, 3) in labels(state)


def bugami(*hands):
    return f"bugami(players=3,ranks=6,suits=2,{deal(*hands)})"


def test_bugami_avoids_its_low_suit_and_bids_misere_with_nothing_high():
    assert choice(played(bugami("AS KS 9H TH", "9S TS JH QH", "JS QS KH AH"))) == "avoid hearts"
    assert choice(played(bugami("9S TS 9H TH", "AS KS JH QH", "JS QS KH AH")), 50) == "misere"


def test_bugami_ducks_its_own_bugs_and_drops_the_winner_s():
    name = bugami("JH AS KS QS", "TH AH 9S TS", "9H QH KH JS")
    assert choice(played(name, "avoid spades", "avoid hearts", "avoid spades", "JH")) == "TH"
    name = f"bugami(players=3,ranks=3,suits=3,{deal('AS KS QS', 'QH QD KH', 'AH AD KD')})"
    assert choice(played(name, "avoid diamonds", "avoid spades", "avoid spades", "AS")) == "QD"


@pytest.mark.parametrize("players", [2, 4])
def test_last_man_standing_takes_a_win_and_keeps_off_the_rank_of_its_rival(players):
    game, rng = rehydrate.load_game(f"last_man_standing(players={players})"), random.Random(1)
    bots = [rehydrate.make_bot(game, player, simulations=3) for player in range(players)]
    wins = dangers = 0
    for state in (state for _ in range(12) for state in random_game(game, rng)[52:-1]):
        position, player = state.position, state.current_player()
        if player < 0 or position.step is Step.START or len(position.still_in) != 2:
            continue
        (rival,) = (position.tokens[other] for other in position.still_in if other != player)
        if any(state.child(a).returns()[player] == 1 for a in state.legal_actions()):
            wins += 1
            assert state.child(bots[player].step(state)).returns()[player] == 1
        elif position.step is Step.TURN and len(cells := position.destinations(player)) > 2:
            rank, own = position.board[rival].rank, position.board[position.tokens[player]].rank
            if own != rank and [position.board[cell].rank for cell in cells].count(rank) == 1:
                dangers += 1
                assert all(card.rank != rank for card in position.touches(bots[player].step(state)))
    assert wins > 0
    assert dangers > 0


def verish_odds(name, cards, *moves):
    state = played(f"verish_ne_verish({name})", *(f"deal {card}" for card in cards.split()), *moves)
    advice = rehydrate.make_bot(state.get_game(), 1, simulations=1).advise(state)
    return {move.label: move.probability for move in advice}


def test_verish_challenges_a_claim_that_cannot_be_true_and_the_play_that_would_beat_it():
    cards = "A J J J Q Q K A A J Q Q K K K A"
    assert verish_odds("ranks=4", cards, "name K", "put Q", "put Q", "done")["challenge"] > 0.95
    last = ("name K", "put K", "put K", "put A")
    assert verish_odds("ranks=2,suits=3,max_turns=150", "A K K A K A", *last)["challenge"] > 0.999


def searched(state, simulations):
    """By the trained bot alone, which a small game would not get."""
    player = TrainedPlayer(state.get_game(), trained_table(state.get_game()))
    return player.search(state.position, SearchBudget("", Budget(), simulations))


def test_alpha_beta_proves_what_the_general_search_does():
    game, rng = rehydrate.load_game("last_man_standing(size=3,redeal=off)"), random.Random(0)
    general, found = AlphaBeta(-1, 1), set()
    for state in (state for _ in range(6) for state in random_game(game, rng)[14:-1]):
        odds, values = searched(state, 5000)
        sign, best = 1 - 2 * state.current_player(), state.legal_actions()[odds.index(1)]
        assert max(values) == sign * general.value(state.position, Budget())
        assert max(values) == sign * general.value_after(state.position, best, Budget())
        found.add(max(values))
    assert found == {-1, 1}


def test_rollouts_find_the_exact_values_of_a_last_turn():
    game = rehydrate.load_game(
        "six_card_golf(rounds=1,columns=1,flips=1,max_turns=1,returns=margin)"
    )
    state = [state for state in random_game(game, random.Random(1)) if state.current_player() == 0][
        -1
    ]
    odds, values = searched(state, 3000)
    true = [AlphaBeta().value(state.child(a).position, Budget()) for a in state.legal_actions()]
    assert true[odds.index(1)] == max(true)
    assert values == pytest.approx(true, abs=2)


def test_moves_that_are_alike_get_close_values():
    state = played("six_card_golf(rounds=1,deal=5S)")
    values = searched(state, 300).values
    assert (len(values), max(values) - min(values) < 0.03) == (6, True)


def test_a_match_is_played_to_the_score():
    """With the same cards, a lead is worth more the less there is left to play."""

    def value(rounds):
        state = random_game(rehydrate.load_game(f"dracula(rounds={rounds})"), random.Random(4))[30]
        lead = state.position.scores[state.current_player()] * 2 - sum(state.position.scores)
        assert (state.position.rounds_played, abs(lead) > 15) == (1, True)
        return max(searched(state, 100).values) * lead / abs(lead)

    assert 0 < value(6) < value(2)
