"""The Reachmark application: screens and the command line."""
