"""Where `scripts/provide` puts the programs that it takes from conda-forge."""

from pathlib import Path

PROVIDED = Path(__file__).resolve().parents[1] / ".tools" / "bin"
