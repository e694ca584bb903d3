import itertools
import random

import pyspiel
import pytest

from rehydrate_games.parts.cards.card import ALL_CARDS
from rehydrate_games.parts.cards.decks import ace_up
from rehydrate_games.parts.families.melds import (
    all_melds,
    best_layout,
    cards_of,
    deadwood,
    is_set,
    meld_mask,
    melds_in,
    named,
    pips,
)
from tables_of_cards import mask

BASELINE = pyspiel.gin_rummy.GinRummyUtils(13, 4, 10)
BASELINE_NUMBER = {
    card: BASELINE.card_int(card.name[0] + card.name[1].lower()) for card in ALL_CARDS[:52]
}


def for_baseline(cards):
    return sorted(BASELINE_NUMBER[card] for card in cards_of(cards))


def test_melds_and_deadwood_agree_with_open_spiel_on_ten_thousand_hands():
    """Hands from the whole pack seldom hold melds that overlap, so most come from a few ranks."""
    rng, pack, overlapping = random.Random(0), cards_of(meld_mask(ALL_CARDS[:52])), 0
    for _ in range(10_000):
        ranks = rng.choice([4, 5, 6, 8, 13, 13])
        low = 4 * rng.randrange(14 - ranks)
        hand = meld_mask(rng.sample(pack[low : low + 4 * ranks], 10))
        melds, theirs = melds_in(hand), for_baseline(hand)
        assert sorted(map(for_baseline, melds)) == sorted(map(sorted, BASELINE.all_melds(theirs)))
        least, chosen, _ = best_layout(hand)
        assert least == deadwood(hand) == pips(hand - sum(chosen)) == BASELINE.min_deadwood(theirs)
        overlapping += any(a & b for a, b in itertools.combinations(melds, 2))
    assert overlapping > 2000


def is_meld(cards, shortest):
    ranks = sorted(card.low_rank for card in cards)
    in_a_row = ranks == list(range(ranks[0], ranks[0] + len(ranks)))
    is_run = in_a_row and len({card.suit for card in cards}) == 1
    return len(cards) >= shortest and (is_run or len(set(ranks)) == 1)


def naive_deadwood(hand, table, shortest):
    """Try every next step: one card on a meld of the table, or any meld from the hand."""
    results = [sum(card.pips for card in hand)]
    for card, meld in itertools.product(hand, table):
        if is_meld(meld | {card}, shortest):
            grown = table - {meld} | {meld | {card}}
            results.append(naive_deadwood(hand - {card}, grown, shortest))
    for size in range(shortest, len(hand) + 1):
        for cards in itertools.combinations(hand, size):
            if is_meld(cards, shortest):
                results.append(naive_deadwood(hand - set(cards), frozenset(), shortest))
    return min(results)


@pytest.mark.parametrize("shortest", [2, 3])
def test_the_best_layout_is_that_of_trying_everything(shortest):
    rng, deck, laid_off = random.Random(1), ace_up(4, 7), 0
    for _ in range(80):
        cards = rng.sample(deck, 18)
        table = best_layout(meld_mask(cards[:12]), (), shortest).melds[:2]
        hand = meld_mask(cards[12:])
        layout = best_layout(hand, table, shortest)
        as_sets = frozenset(frozenset(cards_of(meld)) for meld in table)
        assert layout.deadwood == naive_deadwood(frozenset(cards[12:]), as_sets, shortest)
        assert layout.deadwood == pips(hand - sum(layout.melds) - layout.laid_off)
        laid_off += bool(layout.laid_off)
    assert laid_off > 20


def test_there_are_65_sets_and_120_runs():
    kinds = [is_set(meld) for meld in all_melds(3)]
    assert (kinds.count(True), kinds.count(False)) == (65, 120)
    sizes = {(is_set(meld), meld.bit_count()) for meld in all_melds(2)}
    assert sizes == {(True, 2), (True, 3), (True, 4), (False, 2), (False, 3)}


def test_aces_are_low_and_a_card_is_in_one_meld():
    assert [deadwood(mask(h)) for h in ("AS 2S 3S", "QS KS AS", "KS AS 2S")] == [0, 21, 13]
    assert deadwood(mask("7S 7H 7D 8S 9S")) == 14


def test_a_meld_is_broken_up_if_laying_off_leaves_less():
    layout = best_layout(mask("9S 9H 9D TS"), [mask("6S 7S 8S"), mask("TH JH QH")])
    assert (layout.deadwood, named(layout.laid_off)) == (9, "9S 9H TS")


def test_half_the_pack_is_no_trouble():
    assert deadwood(meld_mask(ace_up(4, 6)) | mask("KS"), 2) == 10
