"""The functions that Python users call. Import them from `rehydrate`."""
