-- How far each of a repository's two comment feeds has been read.
CREATE TABLE comment_cursors (
    repository_id text NOT NULL REFERENCES repositories,
    feed text NOT NULL,
    since timestamptz NOT NULL,
    PRIMARY KEY (repository_id, feed)
);

-- One row for each comment that holds commands. It becomes `handled` in the transaction that acts on them.
CREATE TABLE commands (
    repository_id text NOT NULL REFERENCES repositories,
    key text NOT NULL,
    position bigint GENERATED ALWAYS AS IDENTITY,
    number integer NOT NULL,
    author text NOT NULL,
    remark json NOT NULL,
    state text NOT NULL DEFAULT 'new' CHECK (state IN ('new', 'handled', 'acknowledged')),
    attempts integer NOT NULL DEFAULT 0,
    -- Known once it is handled: who wrote it, whether anything was done, and what to say.
    standing text CHECK (standing IN ('member', 'author', 'stranger')),
    done boolean NOT NULL DEFAULT false,
    reply text NOT NULL DEFAULT '',
    PRIMARY KEY (repository_id, key)
);
CREATE INDEX commands_due ON commands (repository_id, position) WHERE state <> 'acknowledged';
CREATE INDEX commands_of_change ON commands (repository_id, number);
