"""The console's pages and the HTML report."""
