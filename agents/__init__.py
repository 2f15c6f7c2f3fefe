"""Everything that asks a model: specialists, verifier, prover, fixer and their tools."""
