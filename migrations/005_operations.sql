ALTER TABLE repositories
    ADD COLUMN watched_since timestamptz NOT NULL DEFAULT now(),
    ADD COLUMN backlog_taken boolean NOT NULL DEFAULT false,
    ADD COLUMN next_poll_at timestamptz NOT NULL DEFAULT now(),
    -- The replica that polled last. It holds the ETags, so it goes on polling for as long as it is punctual.
    ADD COLUMN poller text,
    ADD COLUMN polled_at timestamptz,
    ADD COLUMN poll_error text;

UPDATE repositories SET backlog_taken = true;

-- A change beyond the first start's backlog is tracked without a review.
ALTER TABLE changes ALTER COLUMN review_id DROP NOT NULL;

-- Set while a worker is on the review. Finding it set means that the last one died.
ALTER TABLE reviews ADD COLUMN running_since timestamptz;
CREATE INDEX reviews_by_activity ON reviews (repository_id, updated_at);

-- A service that all replicas leave alone for a while.
CREATE TABLE holds (
    service text PRIMARY KEY CHECK (service IN ('model', 'github', 'budget')),
    until timestamptz NOT NULL,
    failures integer NOT NULL,
    cause text NOT NULL,
    -- The service itself named the wait, so not even a restart shortens it.
    demanded boolean NOT NULL,
    -- Only an operator can end it: a revoked key, say.
    denied boolean NOT NULL
);

-- What has been settled on each day, in UTC.
CREATE TABLE spend (
    day date PRIMARY KEY,
    usd double precision NOT NULL
);

-- The worst case of each call that is under way.
CREATE TABLE reservations (
    call_id text PRIMARY KEY,
    review_id text NOT NULL REFERENCES reviews,
    usd double precision NOT NULL,
    -- The call as it is recorded if its worker dies.
    if_lost json NOT NULL,
    job_id bigint NOT NULL,
    job_attempt integer NOT NULL
);

CREATE FUNCTION count_spend() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO spend VALUES ((NEW.at AT TIME ZONE 'UTC')::date, NEW.cost_usd - coalesce(OLD.cost_usd, 0))
    ON CONFLICT (day) DO UPDATE SET usd = spend.usd + excluded.usd;
    RETURN NULL;
END $$;
CREATE TRIGGER count_spend AFTER INSERT OR UPDATE OF cost_usd ON calls FOR EACH ROW EXECUTE FUNCTION count_spend();
INSERT INTO spend SELECT (at AT TIME ZONE 'UTC')::date, sum(cost_usd) FROM calls GROUP BY 1;

-- Reserves between `least_usd` and `most_usd`, or nothing. It is one statement to its caller, so a
-- replica that freezes cannot be holding the lock.
CREATE FUNCTION reserve(
    wanted reservations, least_usd double precision, daily_cap double precision, monthly_cap double precision,
    OUT granted double precision, OUT left_today double precision, OUT left_this_month double precision
) LANGUAGE plpgsql AS $$
DECLARE
    today date := (now() AT TIME ZONE 'UTC')::date;
    held double precision;
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('tercet ledger'));
    -- One snapshot for both tables, or a call that settles in between would be missed or counted twice.
    SELECT daily_cap - coalesce(sum(usd) FILTER (WHERE day = today), 0), monthly_cap - coalesce(sum(usd), 0),
           (SELECT coalesce(sum(usd), 0) FROM reservations)
    INTO left_today, left_this_month, held
    FROM spend WHERE day >= date_trunc('month', today::timestamp);
    granted := least(wanted.usd, greatest(least(left_today, left_this_month) - held, 0));
    IF granted < least_usd THEN
        granted := NULL;
    ELSE
        wanted.usd := granted;
        INSERT INTO reservations VALUES (wanted.*);
    END IF;
END $$;
