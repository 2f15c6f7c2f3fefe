"""PostgreSQL: connections, migrations, the queue, and a private cluster for those who bring no server."""
