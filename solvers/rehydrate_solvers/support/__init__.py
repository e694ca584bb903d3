"""What every solver needs, and none is about."""
