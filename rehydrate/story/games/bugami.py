"""Bugami: the secret bids are asked for when they are shown."""

from rehydrate.story.asking import name_of
from rehydrate.story.forced import ForcingHands
from rehydrate.story.questions import Option, Question
from rehydrate_games.bugami import BID, BID_WORDS, Bugami
from rehydrate_games.parts.cards.card import replaced


class Bids(ForcingHands, Bugami):
    def unspoken_move(self) -> int | None:
        return BID if self.is_bidding else None

    def pass_turn(self) -> None:
        super().pass_turn()
        if self.log[-1][1] >= BID and not self.is_bidding:
            self.ask_for_the_bids()

    def ask_for_the_bids(self) -> None:
        seats, logged = self.settings.seats, "; The bids:"
        for player in range(seats):
            bid = self.bid_of(player)
            if player != self.seat:
                words = [(each, BID_WORDS[each]) for each in self.settings.bids]
                options = [Option(n, w, w, (), f"{logged} player {player} {w}") for n, w in words]
                ending = "," if player < seats - 1 else "."
                options = [option._replace(logged=option.logged + ending) for option in options]
                question = Question(f"What did {name_of(player, self.seat, seats)} bid?")
                bid = self.teller.choose(self, question, [options]).action
            logged += f" player {player} {BID_WORDS[bid]},"
            self.bids = replaced(self.bids, player, bid)
        made = [(who, BID + self.bid_of(who), *rest) for who, _, *rest in self.log[-seats:]]
        self.log = (*self.log[:-seats], *made)  # type: ignore[arg-type]


FORCING = Bids
