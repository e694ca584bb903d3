"""Running notebooks into a static site. See docs/publishing.md."""

CELL_SECONDS = 600
