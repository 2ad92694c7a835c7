"""The options of each command. A module here imports its work only when it is run."""
