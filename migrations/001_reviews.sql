-- Records are `json`, not `jsonb`: they are read and written whole, and their key order matters.

CREATE TABLE repositories (
    id text PRIMARY KEY,
    name text NOT NULL
);

CREATE TABLE reviews (
    id text PRIMARY KEY,
    position bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    repository_id text NOT NULL REFERENCES repositories,
    change_key text NOT NULL,
    -- The status here outranks the one in the record, which a superseded review never rewrites.
    status text NOT NULL
        CHECK (status IN ('queued', 'running', 'awaiting_human', 'done', 'skipped', 'superseded', 'failed')),
    verdict text CHECK (verdict IN ('APPROVE', 'REQUEST_CHANGES', 'NEEDS_HUMAN')),
    -- Whether the record holds findings and assessments for a later review to build on.
    was_read boolean NOT NULL DEFAULT false,
    -- Runs in a row that failed. An outage is no failure.
    attempts integer NOT NULL DEFAULT 0,
    record json NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX reviews_of_change ON reviews (repository_id, change_key, position);
CREATE INDEX reviews_by_status ON reviews (status, position);
CREATE UNIQUE INDEX one_unfinished_review_per_change ON reviews (repository_id, change_key)
    WHERE status IN ('queued', 'running', 'awaiting_human');

-- Each change as the poller last saw it.
CREATE TABLE changes (
    repository_id text NOT NULL REFERENCES repositories,
    key text NOT NULL,
    seen json NOT NULL,
    open boolean NOT NULL,
    review_id text NOT NULL REFERENCES reviews DEFERRABLE INITIALLY DEFERRED,
    PRIMARY KEY (repository_id, key)
);
CREATE INDEX open_changes ON changes (repository_id) WHERE open;

CREATE TABLE decisions (
    review_id text NOT NULL REFERENCES reviews,
    -- Which of the review's pauses this answers. The key lets only the first answer in.
    pause integer NOT NULL,
    decision json NOT NULL,
    at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (review_id, pause)
);

CREATE TABLE calls (
    id text PRIMARY KEY,
    review_id text NOT NULL REFERENCES reviews,
    call json NOT NULL,
    cost_usd double precision NOT NULL,
    at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX calls_of_review ON calls (review_id, at);

CREATE TABLE transcripts (
    call_id text PRIMARY KEY REFERENCES calls,
    prompt text NOT NULL,
    answer text NOT NULL
);

CREATE TABLE answers (
    key text PRIMARY KEY,
    reply json NOT NULL,
    at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE memory (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    repository_id text NOT NULL REFERENCES repositories,
    review_id text NOT NULL REFERENCES reviews,
    digest text NOT NULL,
    entry json NOT NULL,
    UNIQUE (review_id, digest)
);
CREATE INDEX memory_of_repository ON memory (repository_id, id);
