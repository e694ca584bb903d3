"""The commands `games` and `rules`."""

from rich.table import Table
from rich.text import Text

from rehydrate.cli.options import Game, Import, Json, print_json
from rehydrate.terminal.screen import new_console
from rehydrate_games.parts.spiel.game import REGISTRY
from rehydrate_games.registry import load_game


def games(as_json: Json = False, modules: Import = None) -> None:
    """List the games."""
    from rehydrate.catalog import solved_status

    abouts = [REGISTRY[name].rules.about for name in sorted(REGISTRY)]
    if as_json:
        fields = ("name", "title", "designer", "summary", "small", "hidden_cards")
        listed = [
            {field: getattr(about, field) for field in fields}
            | {"players": list(about.players), "standing": solved_status(about.name).headline}
            for about in abouts
        ]
        print_json({"games": listed})
        return
    table = Table("Name", "Players", "Standing", "What it is", box=None, pad_edge=False)
    for about in abouts:
        players = "-".join(map(str, sorted({about.players[0], about.players[-1]})))
        told = Text.assemble(about.summary, (f" ({about.designer})", "dim"))
        table.add_row(about.name, players, solved_status(about.name).headline, told)
    new_console().print(table)


def rules(game: Game, modules: Import = None) -> None:
    """Print a game's rules and parameters."""
    from rich.markdown import Markdown

    from rehydrate.catalog import rules_page

    new_console().print(Markdown(rules_page(load_game(game))))


COMMANDS = (games, rules)
