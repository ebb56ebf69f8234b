"""The work that is timed. Each module imports one contender's libraries and no others."""
