"""A file, and an edit to it."""

CART = "".join(f"item_{number} = {number}\n" for number in range(1, 61))
EDITED_CART = CART.replace("item_5 = 5\n", "item_5 = 0\n").replace("item_50 = 50\n", "item_50 = 0\n")
"""Two hunks: lines 2 to 8, and 47 to 53."""
