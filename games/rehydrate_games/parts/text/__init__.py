"""Reading what people type and save."""
