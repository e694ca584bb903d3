import pytest

from rehydrate_solvers.bots.habits import Habits, kind_of_mistake


@pytest.mark.parametrize(
    ("played", "better", "kind"),
    [
        ("accept", "challenge", '"accept" in place of "challenge"'),
        ("draw stock", "draw pile", '"draw stock" in place of "draw pile"'),
        ("AS bids 1", "2S bids 2", '"bids" too low'),
        ("discard KH", "discard 10C", '"discard" too high'),
        ("QS", "QH", 'another "play" of the same rank'),
        ("lay JS ask spades", "guess QH", '"lay" in place of "guess"'),
        ("x(0,0)", "x(1,1)", '"x(0,0)" in place of "x(1,1)"'),
    ],
)
def test_kinds(played, better, kind):
    assert kind_of_mistake(played, better) == kind


def test_many_small_mistakes_of_a_kind_outweigh_one_large_one():
    habits = Habits()
    habits.add("fold", "call", 3.0)
    for rank, cost in zip("456", (1.0, 2.0, 1.0), strict=True):
        habits.add(f"{rank}S", "KS", cost, "late")
    assert habits.costliest(1) == [('"play" too low', 3, 4.0, '"5S" for "KS" late')]
