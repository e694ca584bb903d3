"""Long batches of work, here or on a cluster."""
