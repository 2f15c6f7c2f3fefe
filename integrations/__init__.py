"""Git, GitHub, model providers and PostgreSQL. Library types stop here."""
