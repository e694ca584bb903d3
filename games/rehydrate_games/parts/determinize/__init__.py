"""Drawing what a player cannot see, so that it fits all that they have seen.

A game's `determinizer` proposes, and `replay` plays the proposal through. The rest propose:

    reshuffle              for any game, by default
    constraints, sampler   from the clues of HandRules
    passages               for cards that pass unseen from place to place
"""
