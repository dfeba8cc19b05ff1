"""Hot reload: takes a project's edited files into a running game, whose state is kept."""
