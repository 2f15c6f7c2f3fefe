-- The audit trail and the statistics. Their triggers only insert, into tables with no foreign key and no key that
-- two writers could share, so they take no lock that another transaction waits for.

CREATE TABLE events (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    at timestamptz NOT NULL DEFAULT clock_timestamp(),
    repository_id text NOT NULL,
    -- Empty when it concerns the whole repository.
    change_key text NOT NULL,
    review_id text,
    kind text NOT NULL,
    actor text,
    detail json NOT NULL
);
CREATE INDEX events_of_review ON events (review_id, id);
CREATE INDEX events_of_change ON events (repository_id, change_key, at);

CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'The audit trail is append-only: % is refused.', TG_OP;
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON events EXECUTE FUNCTION refuse();

CREATE FUNCTION audit(repository_id text, change_key text, review_id text, kind text, actor text, detail json)
RETURNS void LANGUAGE sql AS $$
    INSERT INTO events (repository_id, change_key, review_id, kind, actor, detail) VALUES ($1, $2, $3, $4, $5, $6)
$$;

-- A chore folds tallies into `rollups` and `totals`. Readers add those that are left, so figures are never late.
CREATE TABLE tallies (
    day date NOT NULL,
    repository_id text NOT NULL,
    measure text NOT NULL,
    label text NOT NULL,
    count bigint NOT NULL,
    amount double precision NOT NULL
);
CREATE TABLE rollups (LIKE tallies, PRIMARY KEY (day, repository_id, measure, label));
CREATE TABLE totals (
    measure text,
    label text,
    count bigint NOT NULL,
    amount double precision NOT NULL,
    PRIMARY KEY (measure, label)
);

CREATE FUNCTION tally(repository_id text, measure text, label text, amount float8 DEFAULT 0, count integer DEFAULT 1)
RETURNS void LANGUAGE sql AS $$
    INSERT INTO tallies VALUES ((now() AT TIME ZONE 'UTC')::date, $1, $2, $3, $5, $4)
$$;

-- A duration's label is the upper bound of its bucket, in seconds.
CREATE FUNCTION bucket_bounds() RETURNS float8[] LANGUAGE sql IMMUTABLE
AS $$ SELECT '{15, 30, 60, 120, 300, 900, 3600, 14400, 86400, 604800, Infinity}'::float8[] $$;

CREATE FUNCTION tally_time(repository_id text, measure text, since timestamptz) RETURNS void LANGUAGE sql AS $$
    SELECT tally($1, $2, (SELECT min(bound) FROM unnest(bucket_bounds()) bound WHERE bound >= seconds)::text, seconds)
    FROM (SELECT greatest(extract(epoch FROM now() - since), 0)::float8 AS seconds) elapsed
$$;

-- When a person was first asked the question that is now open.
CREATE FUNCTION asked_at(review reviews) RETURNS timestamptz LANGUAGE sql STABLE AS $$
    SELECT coalesce(min(at), review.updated_at) FROM events
    WHERE review_id = review.id AND kind = 'verdict' AND detail->>'verdict' = 'NEEDS_HUMAN'
        AND id > ALL (SELECT id FROM events WHERE review_id = review.id AND kind = 'decision')
$$;

CREATE FUNCTION audit_call() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    review record;
BEGIN
    SELECT repository_id, change_key INTO review FROM reviews WHERE id = NEW.review_id;
    PERFORM audit(review.repository_id, review.change_key, NEW.review_id, 'call', NULL, NEW.call);
    -- Only estimates are ever corrected. Keeping them apart lets every other figure be a counter that never falls.
    IF TG_OP = 'UPDATE' THEN
        PERFORM tally(review.repository_id, 'cost', 'estimated', -OLD.cost_usd, -1);
    END IF;
    IF (NEW.call->>'estimated')::boolean THEN
        PERFORM tally(review.repository_id, 'cost', 'estimated', NEW.cost_usd);
    ELSE
        PERFORM tally(review.repository_id, 'cost', 'billed', NEW.cost_usd);
        PERFORM tally(review.repository_id, 'tokens', kind, coalesce((NEW.call->'usage'->>(kind || '_tokens'))::float8, 0))
        FROM unnest('{input, cache_read, cache_write, output}'::text[]) kind;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER audit AFTER INSERT OR UPDATE OF call ON calls FOR EACH ROW EXECUTE FUNCTION audit_call();

CREATE FUNCTION audit_verdict() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    head text := NEW.record->'change'->>'head';
    said text := json_build_object(
        'verdict', NEW.verdict, 'head', head, 'round', NEW.record->'revisions', 'reason', NEW.record->'reason');
    earlier json;
    finding text;
BEGIN
    -- A review is saved several times with one verdict.
    SELECT detail INTO earlier FROM events WHERE review_id = NEW.id AND kind = 'verdict' ORDER BY id DESC LIMIT 1;
    IF earlier::text = said THEN
        RETURN NULL;
    END IF;
    PERFORM audit(NEW.repository_id, NEW.change_key, NEW.id, 'verdict', NULL, said::json);
    IF earlier->>'verdict' IS DISTINCT FROM NEW.verdict THEN
        PERFORM tally(NEW.repository_id, 'verdict', NEW.verdict);
    END IF;
    IF earlier IS NULL THEN
        PERFORM tally_time(NEW.repository_id, 'to_review', NEW.created_at);
    END IF;
    FOR finding IN
        SELECT value->>'id' FROM json_array_elements(NEW.record->'findings') WHERE value->>'fixed_in' = head
        EXCEPT SELECT detail->>'finding' FROM events
        WHERE repository_id = NEW.repository_id AND change_key = NEW.change_key AND kind = 'fixed'
    LOOP
        PERFORM audit(NEW.repository_id, NEW.change_key, NEW.id, 'fixed', NULL, json_build_object('finding', finding));
        PERFORM tally(NEW.repository_id, 'finding', 'fixed');
    END LOOP;
    RETURN NULL;
END $$;
CREATE TRIGGER audit_verdict AFTER UPDATE OF record ON reviews FOR EACH ROW WHEN (NEW.verdict IS NOT NULL)
    EXECUTE FUNCTION audit_verdict();

-- A cancelled review has failed for good. Its worker learns of it a moment later, and must not write over it.
ALTER TABLE reviews ADD COLUMN cancelled_by text;
CREATE FUNCTION skip_row() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NULL; END $$;
CREATE TRIGGER stay_cancelled BEFORE UPDATE OF status ON reviews FOR EACH ROW
    WHEN (OLD.cancelled_by IS NOT NULL AND NEW.status <> 'failed') EXECUTE FUNCTION skip_row();

CREATE FUNCTION audit_ending() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    ending text := CASE WHEN NEW.cancelled_by IS NULL THEN NEW.status ELSE 'cancelled' END;
BEGIN
    PERFORM audit(NEW.repository_id, NEW.change_key, NEW.id, ending, NEW.cancelled_by,
        CASE WHEN ending IN ('failed', 'skipped') THEN json_build_object('reason', NEW.record->'reason') ELSE '{}' END);
    PERFORM tally(NEW.repository_id, 'ending', ending);
    RETURN NULL;
END $$;
CREATE TRIGGER audit_ending AFTER UPDATE OF status ON reviews FOR EACH ROW
    WHEN (NEW.status <> OLD.status AND NEW.status IN ('skipped', 'superseded', 'failed')) EXECUTE FUNCTION audit_ending();

CREATE FUNCTION audit_decision() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    review reviews;
BEGIN
    SELECT * INTO review FROM reviews WHERE id = NEW.review_id;
    PERFORM tally_time(review.repository_id, 'to_answer', asked_at(review));
    PERFORM audit(review.repository_id, review.change_key, review.id, 'decision', NEW.decision->>'author',
        json_build_object('answer', NEW.decision->'answer', 'note', NEW.decision->'note'));
    RETURN NULL;
END $$;
CREATE TRIGGER audit AFTER INSERT ON decisions FOR EACH ROW EXECUTE FUNCTION audit_decision();

CREATE FUNCTION audit_dismissal() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM audit(NEW.repository_id, NEW.change_key, NULL, 'dismissal', NEW.dismissal->>'author',
        json_build_object('finding', NEW.finding_id, 'reason', NEW.dismissal->'reason'));
    PERFORM tally(NEW.repository_id, 'finding', 'dismissed');
    RETURN NULL;
END $$;
CREATE TRIGGER audit AFTER INSERT ON dismissals FOR EACH ROW EXECUTE FUNCTION audit_dismissal();

CREATE FUNCTION audit_lesson() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM audit(NEW.repository_id, coalesce(substring(NEW.lesson->>'source' FROM '#(\d+)$'), ''), NULL,
        CASE TG_OP WHEN 'INSERT' THEN 'lesson' ELSE 'forget' END, coalesce(NEW.forgotten_by, NEW.lesson->>'author'),
        json_build_object('lesson', NEW.id, 'text', NEW.lesson->'text'));
    RETURN NULL;
END $$;
CREATE TRIGGER audit AFTER INSERT OR UPDATE OF forgotten_at ON lessons FOR EACH ROW EXECUTE FUNCTION audit_lesson();

CREATE FUNCTION audit_pause() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        PERFORM audit(NEW.repository_id, NEW.change_key, NULL, 'pause', NEW.author, '{}');
    ELSE
        -- A deleted row cannot say who deleted it. For a comment, its `command` event does.
        PERFORM audit(OLD.repository_id, OLD.change_key, NULL, 'unpause',
            nullif(current_setting('tercet.actor', true), ''), '{}');
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER audit AFTER INSERT OR DELETE ON pauses FOR EACH ROW EXECUTE FUNCTION audit_pause();

CREATE FUNCTION audit_command() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM audit(NEW.repository_id, NEW.number::text, NULL, 'command', NEW.author, json_build_object('comment', NEW.key));
    RETURN NULL;
END $$;
CREATE TRIGGER audit AFTER UPDATE OF done ON commands FOR EACH ROW WHEN (NEW.done AND NOT OLD.done)
    EXECUTE FUNCTION audit_command();

-- Retention finds what is old without reading what is not.
ALTER TABLE transcripts ADD COLUMN at timestamptz NOT NULL DEFAULT now();
CREATE INDEX transcripts_by_age ON transcripts (at);
CREATE INDEX answers_by_age ON answers (at);
