"""All of the daemon's SQL, one module for each thing that is stored."""
