-- What each open commit's gate was last brought into line with, so that an idle poll asks the forge nothing.
CREATE TABLE gates (
    repository_id text NOT NULL REFERENCES repositories,
    head text NOT NULL,
    -- A hash of the changes at the commit and of their reviews. While a replica writes to the forge, its claim.
    shown text NOT NULL,
    PRIMARY KEY (repository_id, head)
);

-- A forge does not say who dismissed an approval. One that Tercet took back may be given again, and a person's may not.
CREATE TABLE withdrawn_approvals (
    repository_id text NOT NULL REFERENCES repositories,
    number integer NOT NULL,
    id bigint NOT NULL,
    PRIMARY KEY (repository_id, number, id)
);

ALTER TABLE reviews
    -- It ended in shadow mode, so the pull request has no summary of it.
    ADD COLUMN unposted boolean NOT NULL DEFAULT false,
    -- It did not record what its work rests on, so it may be laxer than a fresh review.
    ADD COLUMN unproven boolean NOT NULL DEFAULT false,
    -- The checkpoint at which the last attempt began.
    ADD COLUMN attempted_from text;

UPDATE reviews SET unproven = true
WHERE id IN (SELECT review_id FROM changes WHERE open) AND (
    record->>'since' IS NOT NULL OR EXISTS (
        SELECT FROM json_array_elements(record->'files') AS file WHERE file->>'reason' IN ('binary', 'submodule')));

-- A dismissal covers the severity that its finding had in the last verdict before it.
UPDATE dismissals SET dismissal = (dismissal::jsonb || jsonb_build_object('severity', coalesce((
    SELECT finding->>'severity'
    FROM events AS dismissed
    JOIN events AS verdict USING (repository_id, change_key)
    JOIN reviews ON reviews.id = verdict.review_id, json_array_elements(record->'findings') AS finding
    WHERE (dismissed.repository_id, dismissed.change_key) = (dismissals.repository_id, dismissals.change_key)
        AND dismissed.kind = 'dismissal' AND dismissed.detail->>'finding' = finding_id
        AND verdict.kind = 'verdict' AND verdict.id < dismissed.id AND finding->>'id' = finding_id
    ORDER BY verdict.id DESC LIMIT 1), 'critical')))::json;

-- The label is part of the gate, and no longer a message that is sent once.
DELETE FROM pages WHERE channel = 'label';
