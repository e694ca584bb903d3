"""Games in Gambit's extensive-form format, `.efg`."""
