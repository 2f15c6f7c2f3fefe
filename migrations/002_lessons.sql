-- A dismissal belongs to the change, not to one review, so that it also holds when it races a push.
CREATE TABLE dismissals (
    repository_id text NOT NULL REFERENCES repositories,
    change_key text NOT NULL,
    finding_id text NOT NULL,
    dismissal json NOT NULL,
    PRIMARY KEY (repository_id, change_key, finding_id)
);

CREATE TABLE lessons (
    id text PRIMARY KEY,
    position bigint GENERATED ALWAYS AS IDENTITY,
    repository_id text NOT NULL REFERENCES repositories,
    lesson json NOT NULL,
    forgotten_by text,
    forgotten_at timestamptz
);
CREATE INDEX lessons_in_force ON lessons (repository_id, position) WHERE forgotten_at IS NULL;

-- No new review starts while there is a row for the change, or one with an empty key for its whole repository.
CREATE TABLE pauses (
    repository_id text NOT NULL REFERENCES repositories,
    change_key text NOT NULL,
    author text NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (repository_id, change_key)
);
