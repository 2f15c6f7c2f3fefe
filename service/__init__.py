"""The daemon: poller, worker, publisher and what they store."""
