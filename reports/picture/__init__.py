"""`tercet map view`: the parts of the code, or a blast radius, as one HTML file."""
