"""Static checks of the changed lines. No model is involved."""
