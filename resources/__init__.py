"""Icons and translations, found through importlib.resources."""
