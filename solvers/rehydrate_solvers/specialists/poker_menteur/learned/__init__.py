"""Large packs for two: a network learns what a take is worth, and the stage in play is solved.

Values here are chances to win the round, from 0 to 1. A claim is true of any hand that reaches it.
"""
