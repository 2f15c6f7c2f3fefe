-- One row for each comment that may be owed an answer in words. The answer is stored before it is posted.
CREATE TABLE replies (
    repository_id text NOT NULL REFERENCES repositories,
    -- The comment's key.
    key text NOT NULL,
    change_key text NOT NULL,
    author text NOT NULL,
    -- The first comment of its thread, or 0 in the conversation.
    thread bigint NOT NULL,
    head text NOT NULL,
    -- This and `body` may quote code, so both are cleared when the row is closed.
    request json,
    body text NOT NULL DEFAULT '',
    -- Runs that were begun. An outage gives its own back.
    attempts integer NOT NULL DEFAULT 0,
    outcome text,
    -- Set if the verifier heard an objection: a hash of the finding and the whole diff.
    hearing text,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (repository_id, key)
);
CREATE INDEX replies_of_change ON replies (repository_id, change_key);
