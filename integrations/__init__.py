"""Git, the forges, model providers and PostgreSQL. Library types stop here."""
