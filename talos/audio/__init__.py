"""Sound. A tick keeps the voices and their gains; only a host that has somewhere to send them mixes samples."""
