-- The change's summary may say that a new head is being reviewed. If no new summary comes, a poll takes that line away.
ALTER TABLE changes ADD COLUMN announced boolean NOT NULL DEFAULT false;
CREATE INDEX announced_changes ON changes (repository_id) WHERE announced;
