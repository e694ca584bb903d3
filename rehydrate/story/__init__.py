"""From what one player has seen to a position that fits it. Read `follow` first.

A *story* is that player's information state, or the same as they would type it.
"""
