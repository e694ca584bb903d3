"""What a game needs beyond `forced.ForcingHands`, in a file of its name."""
