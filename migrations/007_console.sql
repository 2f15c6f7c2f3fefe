-- Only hashes are stored. A revoked token's row stays, since decisions name it.
CREATE TABLE tokens (
    digest text PRIMARY KEY,
    name text NOT NULL,
    role text NOT NULL CHECK (role IN ('view', 'decide')),
    created_at timestamptz NOT NULL DEFAULT now(),
    revoked_at timestamptz
);
CREATE UNIQUE INDEX one_token_per_name ON tokens (lower(name)) WHERE revoked_at IS NULL;

-- A browser that has signed in. It holds a secret of its own, never the token.
CREATE TABLE sessions (
    digest text PRIMARY KEY,
    token text NOT NULL REFERENCES tokens,
    expires_at timestamptz NOT NULL
);

CREATE INDEX newest_lessons ON lessons (position) WHERE forgotten_at IS NULL;
