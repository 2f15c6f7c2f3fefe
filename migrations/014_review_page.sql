-- The masked code that a review shows. It is no part of the record, so that it can be deleted sooner.
CREATE TABLE excerpts (
    review_id text PRIMARY KEY REFERENCES reviews,
    -- NULL once it has been deleted for its age.
    code json,
    at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX excerpts_by_age ON excerpts (at) WHERE code IS NOT NULL;

-- What stopped the review's last attempt. A forge that fails one repository alone leaves no hold to say so.
ALTER TABLE reviews ADD COLUMN obstacle jsonb;

-- When the gate was last brought into line. Whatever was decided later has not reached the forge.
ALTER TABLE gates ADD COLUMN set_at timestamptz;
UPDATE gates SET set_at = now();
