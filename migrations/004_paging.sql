-- Each way in which people are told of a question. A row outlives its review, so that no push asks again.
CREATE TABLE pages (
    repository_id text NOT NULL REFERENCES repositories,
    change_key text NOT NULL,
    channel text NOT NULL CHECK (channel IN ('webhook', 'label', 'request', 'comment-reminder', 'webhook-reminder')),
    question_key text NOT NULL,
    -- The latest review that asks the question.
    review_id text NOT NULL REFERENCES reviews,
    asked_at timestamptz NOT NULL DEFAULT now(),
    sent boolean NOT NULL DEFAULT false,
    PRIMARY KEY (repository_id, change_key, channel, question_key)
);
CREATE INDEX unsent_pages ON pages (repository_id, review_id) WHERE NOT sent;
