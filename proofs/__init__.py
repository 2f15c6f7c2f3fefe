"""Runs a finding's test in a sandbox. No other part of Tercet runs a change's code."""
