"""What every subsystem stands on: the tick, ids, hierarchy, events, input and the plugin protocol."""
