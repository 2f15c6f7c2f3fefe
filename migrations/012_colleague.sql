-- A change's latest override. The audit trail has the earlier ones.
CREATE TABLE overrides (
    repository_id text NOT NULL REFERENCES repositories,
    change_key text NOT NULL,
    override json NOT NULL,
    in_force boolean NOT NULL DEFAULT true,
    -- The merge base that it is about, and the target's tip at which that was last seen to hold.
    base text,
    target_hint text,
    -- Whether the summary has been brought into line with `in_force`.
    posted boolean NOT NULL DEFAULT false,
    updated_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (repository_id, change_key)
);
CREATE INDEX live_overrides ON overrides (repository_id) WHERE in_force OR NOT posted;

-- The verifier's ruling on an objection, until the review has been decided again with it.
CREATE TABLE withdrawals (
    review_id text NOT NULL REFERENCES reviews,
    finding_id text NOT NULL,
    ruling json NOT NULL,
    PRIMARY KEY (review_id, finding_id)
);

-- What a paused review has put to people, and the forge's reviews that were there before. Those answer nothing.
CREATE TABLE askings (
    review_id text PRIMARY KEY REFERENCES reviews,
    pause integer NOT NULL,
    keys text[] NOT NULL,
    earlier_reviews bigint[] NOT NULL
);

-- The feed of reviews begins now, so that nothing old is obeyed or answered.
INSERT INTO comment_cursors
SELECT DISTINCT repository_id, 'reviews', now() - interval '1 minute' FROM comment_cursors ON CONFLICT DO NOTHING;

-- Findings that have been closed, and whose thread has not since been seen open with the finding open again.
-- People resolve such a thread to tidy up, which must not waive a finding that returns.
CREATE TABLE closed_threads (
    repository_id text NOT NULL REFERENCES repositories,
    change_key text NOT NULL,
    finding_id text NOT NULL,
    PRIMARY KEY (repository_id, change_key, finding_id)
);

-- Counts only: who reacted is not kept.
CREATE TABLE reactions (
    repository_id text NOT NULL REFERENCES repositories,
    change_key text NOT NULL,
    finding_id text NOT NULL,
    specialist text NOT NULL,
    up integer NOT NULL,
    down integer NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (repository_id, change_key, finding_id)
);

ALTER TABLE changes
    ADD COLUMN ending text CHECK (ending IN ('merged', 'closed')),
    -- It is no longer followed, and its ending is yet to be learnt. It may only be paused, or a draft.
    ADD COLUMN ending_due boolean NOT NULL DEFAULT false,
    ADD COLUMN threads_read_at timestamptz NOT NULL DEFAULT 'epoch',
    -- False until its threads have first been read. What people pressed when it meant nothing does not count.
    ADD COLUMN heeds_gestures boolean NOT NULL DEFAULT false;
ALTER TABLE changes ALTER COLUMN heeds_gestures SET DEFAULT true;
CREATE INDEX changes_to_wind_up ON changes (repository_id) WHERE ending_due;

-- A dismissal names its lesson, so that reopening the finding can take that back.
UPDATE dismissals SET dismissal = (dismissal::jsonb || jsonb_build_object('lesson', (
    SELECT min(id) FROM lessons WHERE lessons.repository_id = dismissals.repository_id AND lesson->>'kind' = 'dismissal'
        AND lesson->>'author' = dismissal->>'author' AND substring(lesson->>'source' FROM '[#@]([^#@]*)$') = change_key
        AND right(lesson->>'text', length(dismissal->>'reason')) = dismissal->>'reason'
    HAVING count(*) = 1)))::json;

CREATE OR REPLACE FUNCTION audit_dismissal() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    kind text := coalesce(NEW.dismissal->>'kind', 'dismissed');
BEGIN
    PERFORM audit(NEW.repository_id, NEW.change_key, NULL, CASE kind WHEN 'waived' THEN 'waiver' ELSE 'dismissal' END,
        NEW.dismissal->>'author', json_build_object('finding', NEW.finding_id, 'reason', NEW.dismissal->'reason'));
    PERFORM tally(NEW.repository_id, 'finding', kind);
    RETURN NULL;
END $$;
