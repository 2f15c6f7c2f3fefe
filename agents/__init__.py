"""Everything that asks a model: specialists, verifier, fixer and their tools."""
