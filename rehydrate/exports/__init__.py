"""Tables and games in other programs' formats. docs/formats.md describes each."""
