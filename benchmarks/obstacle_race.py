"""Obstacle Race for two: our search beside OpenSpiel's, then the times of full deals."""

import statistics
import tracemalloc

import rehydrate
from measure import print_header, print_machine, print_row, timed
from rehydrate_games.obstacle_race import DECK
from rehydrate_games.parts.cards.card import join_cards
from searching import beside_open_spiel, dealt, first_move_values, our_value

DEALS = 200
# An independent program in C, on 12 other deals and another machine.
C_MEDIAN_SECONDS, C_WORST_SECONDS = 7.7, 18.5


def full_deals() -> None:
    games = [dealt("obstacle_race(returns=margin)", seed) for seed in range(DEALS)]
    runs = [timed(first_move_values, game) for game in games]
    seconds = [time.cpu for _, time in runs]
    print_header(f"every first move of {DEALS} full deals", "CPU seconds", "in C, the value alone")
    print_row(["median", f"{statistics.median(seconds):.2f}", C_MEDIAN_SECONDS])
    print_row(["worst", f"{max(seconds):.2f}", C_WORST_SECONDS])


def largest_deal() -> None:
    """Hands have the most parts when each holds two cards of every rank."""
    game = rehydrate.load_game(f"obstacle_race(deal={join_cards(DECK)})")
    tracemalloc.start()
    (_, pairs), time = timed(our_value, game)
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    print(f"The largest deal has {pairs:,} pairs of hands. It took {time} and {megabytes:.0f} MB.")


if __name__ == "__main__":
    print_machine()
    beside_open_spiel([f"obstacle_race(hand_size={size},returns=margin)" for size in range(5, 17)])
    full_deals()
    largest_deal()
