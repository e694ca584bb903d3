"""What is drawn and typed in a terminal."""
