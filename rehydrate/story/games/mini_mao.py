"""Mini Mao: another's secret rule becomes one that does what the story says."""

from rehydrate.story.asking import name_of
from rehydrate.story.forced import ForcingHands
from rehydrate_games.mini_mao import MiniMao
from rehydrate_games.mini_mao.secret_rules import BIT, FORBIDDERS, forbidding
from rehydrate_games.parts.cards.card import Card


class SecretRules(ForcingHands, MiniMao):
    def unspoken_move(self) -> int | None:
        return self.moves()[0] if self.inventors else None

    def is_refused(self, card: Card, top: Card) -> bool:
        against, given = forbidding(card, top), len(self.settings.first_rules)
        secrets, logged = list(self.secrets), ""
        for inventor in sorted({secret.inventor for secret in secrets}):
            news = f"; Player {inventor} objects to {card} on {top}."
            own = [place for place, secret in enumerate(secrets) if secret.inventor == inventor]
            hidden = [place for place in own if place >= given and inventor != self.seat]
            objects = any(
                BIT[secrets[place].rule] & against for place in own if place not in hidden
            )
            if hidden and not objects:
                name = name_of(inventor, self.seat, self.settings.seats)
                objects = self.teller.is_so(self, f"Did {name} object?", logged + news)
            stand_in = next(rule for rule in FORBIDDERS if bool(BIT[rule] & against) == objects)
            for place in hidden:
                secrets[place] = secrets[place]._replace(rule=stand_in)
            logged += news * objects
        self.secrets = tuple(secrets)
        return super().is_refused(card, top)

    def fault(self) -> str | None:
        for inventor, card, top, made in self.objections:
            suspects = [
                secret.suspects for secret in self.secrets[:made] if secret.inventor == inventor
            ]
            if not any(rules & forbidding(card, top) for rules in suspects):
                return f"No rule forbids {card} on {top} and also fits every other play."
        return super().fault()


FORCING = SecretRules
