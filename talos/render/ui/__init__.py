"""Draws the UI: laid-out nodes become marks, which are painted on a pane that is kept while nothing changes."""
