-- Search ----------------------------------------------------------------------------------------------------------

-- The private cluster's locale is C, which knows no letter beyond ASCII.
DO $$
BEGIN
    CREATE COLLATION any_script FROM "und-x-icu";
EXCEPTION WHEN undefined_object THEN
    CREATE COLLATION any_script FROM "C";
END $$;

CREATE FUNCTION search_words(said text) RETURNS SETOF text LANGUAGE sql IMMUTABLE AS $$
    -- In capitals, ß meets SS and a Greek word has no final letter of its own.
    -- Twelve characters tell commits apart.
    SELECT left(upper(lower(word)), CASE WHEN word ~* '^[0-9a-f]+$' THEN 12 ELSE 32 END)
    FROM regexp_split_to_table(left(said, 1000) COLLATE any_script, '[^[:alnum:]]+') word WHERE word <> ''
$$;

-- One term for any choice of filters, so that a search need not intersect them. NULL is a filter that is not set.
CREATE FUNCTION filter_term(repository_id text, status text, verdict text) RETURNS text LANGUAGE sql STABLE
AS $$ SELECT format('%L %L %L', $1, $2, $3) $$;

-- An inverted index cannot give its newest matches first. So each term is hashed with the number of its review's block,
-- and a search reads block after block until its page is full.
CREATE FUNCTION search_block("position" bigint) RETURNS bigint LANGUAGE sql IMMUTABLE AS $$ SELECT $1 / 4096 $$;

-- A word's beginnings are terms of their own: the index intersects whole terms three times as fast as prefixes.
CREATE FUNCTION search_terms(review reviews) RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    change json := review.record->'change';
    new_title text := (
        SELECT seen->>'title' FROM changes
        WHERE (repository_id, key, review_id) = (review.repository_id, review.change_key, review.id));
    said text := concat_ws(' ', review.change_key, change->>'author', change->>'branch', new_title, change->>'title');
    verdict text := CASE WHEN review.status NOT IN ('skipped', 'superseded', 'failed') THEN review.verdict END;
BEGIN
    RETURN ARRAY(SELECT DISTINCT hashtextextended(term, search_block(review.position)) FROM (
        SELECT left(word, size) FROM search_words(said) word,
            generate_series(CASE WHEN word ~ '^[0-9]+$' THEN length(word) ELSE 1 END, length(word)) size
        UNION ALL SELECT upper(left(hash, size))
        FROM unnest(ARRAY[review.id, change->>'head']) hash, generate_series(4, 12) size
        UNION ALL SELECT '#' || review.change_key
        UNION ALL SELECT filter_term(by_repository, by_status, by_verdict)
        FROM unnest(ARRAY[review.repository_id, NULL]) by_repository, unnest(ARRAY[review.status, NULL]) by_status,
            unnest(ARRAY[verdict, NULL]) by_verdict
    ) _ (term) WHERE term IS NOT NULL ORDER BY 1);
END $$;

-- Only whoever holds a review's lock writes its row.
CREATE TABLE search_index (
    position bigint PRIMARY KEY,
    terms bigint[] NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0.01);
INSERT INTO search_index SELECT position, search_terms(reviews) FROM reviews ORDER BY position;
-- Every block that is searched would read the whole list of pending entries.
CREATE INDEX reviews_by_term ON search_index USING gin (terms) WITH (fastupdate = off);

CREATE FUNCTION index_review() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO search_index VALUES (NEW.position, search_terms(NEW))
    ON CONFLICT (position) DO UPDATE SET terms = excluded.terms WHERE search_index.terms <> excluded.terms;
    RETURN NULL;
END $$;
CREATE TRIGGER index_review AFTER INSERT OR UPDATE OF status, verdict, record ON reviews
    FOR EACH ROW EXECUTE FUNCTION index_review();

-- A new title need not bring a new review.
CREATE FUNCTION index_title() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    review reviews;
BEGIN
    SELECT * INTO review FROM reviews WHERE id = NEW.review_id FOR NO KEY UPDATE;
    UPDATE search_index SET terms = search_terms(review) WHERE position = review.position;
    RETURN NULL;
END $$;
CREATE TRIGGER index_title AFTER UPDATE OF seen ON changes FOR EACH ROW
    WHEN (NEW.review_id = OLD.review_id AND NEW.seen->>'title' <> OLD.seen->>'title') EXECUTE FUNCTION index_title();

-- Up to `most` positions of the reviews that have all these terms, from `start` on: upwards if `step` is 1, and downwards
-- if it is -1. The settings leave the planner no choice that grows with the table, with statistics or without.
CREATE FUNCTION search(wanted text[], start bigint, step integer, most bigint) RETURNS bigint[] LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
    last_block bigint := (SELECT search_block(max(position)) FROM search_index);
    block bigint := least(search_block(start), last_block);
    positions bigint[] := '{}';
BEGIN
    -- Every review has the term for no filter, so beside any other it only costs time.
    wanted := coalesce(nullif(array_remove(wanted, filter_term(NULL, NULL, NULL)), '{}'), wanted);
    WHILE block BETWEEN 0 AND last_block AND cardinality(positions) < most LOOP
        positions := positions || ARRAY(
            SELECT position FROM search_index
            WHERE terms @> ARRAY(SELECT hashtextextended(term, block) FROM unnest(wanted) term)
                AND position * step >= start * step
            ORDER BY position * step LIMIT most - cardinality(positions));
        block := block + step;
    END LOOP;
    RETURN positions;
END $$;


-- What became of findings -------------------------------------------------------------------------------------------

-- Each finding's one fate, and the day on which it is counted. An open finding has no row.
CREATE TABLE fates (
    repository_id text NOT NULL,
    change_key text NOT NULL,
    finding_id text NOT NULL,
    specialist text NOT NULL,
    fate text NOT NULL CHECK (fate IN ('fixed', 'dismissed', 'waived', 'withdrawn', 'merged_open')),
    day date NOT NULL,
    PRIMARY KEY (repository_id, change_key, finding_id)
);

-- What is taken back is taken off the day on which it was counted, so no period's figure is negative.
CREATE FUNCTION tally_fate() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO tallies SELECT (counted).day, (counted).repository_id, (counted).fate, (counted).specialist, sign, 0
    FROM (VALUES (OLD, -1), (NEW, 1)) AS _ (counted, sign) WHERE (counted).fate IS NOT NULL;
    RETURN NULL;
END $$;
CREATE TRIGGER tally AFTER INSERT OR DELETE ON fates FOR EACH ROW EXECUTE FUNCTION tally_fate();

CREATE FUNCTION tally_reactions() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO tallies
    SELECT ((counted).at AT TIME ZONE 'UTC')::date, (counted).repository_id, thumb, (counted).specialist, sign * thumbs, 0
    FROM (VALUES (OLD, -1), (NEW, 1)) AS _ (counted, sign),
        LATERAL (VALUES ('thumbs_up', (counted).up), ('thumbs_down', (counted).down)) AS given (thumb, thumbs)
    WHERE thumbs > 0;
    RETURN NULL;
END $$;
CREATE TRIGGER tally AFTER INSERT OR UPDATE OR DELETE ON reactions FOR EACH ROW EXECUTE FUNCTION tally_reactions();

-- The finding as it last stood in any review of its change or, with `unfixed`, as it stood before its fix.
CREATE FUNCTION last_seen(repository text, change text, finding_id text, unfixed boolean, OUT finding json, OUT head text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    review json;
BEGIN
    FOR review IN
        SELECT record FROM reviews WHERE repository_id = repository AND change_key = change AND was_read
        ORDER BY position DESC
    LOOP
        SELECT value, review->'change'->>'head' INTO finding, head FROM json_array_elements(review->'findings')
        WHERE value->>'id' = finding_id AND NOT (unfixed AND value->>'fixed_in' IS NOT NULL);
        EXIT WHEN FOUND;
    END LOOP;
END $$;

-- Whether a push fixed something that people had been told of. A second look at the same commit fixes nothing.
CREATE FUNCTION was_fixed(repository text, change text, latest json) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT latest->>'fixed_in' IS NOT NULL AND (latest->>'returned')::boolean IS NOT TRUE AND EXISTS (
        SELECT FROM last_seen(repository, change, latest->>'id', true), coalesce(finding->'ruling'->>'kind', '') ruling
        WHERE head <> latest->>'fixed_in' AND ruling NOT IN ('refuted', 'preexisting')
            AND (finding->>'severity', ruling) <> ('suggestion', 'uncertain'))
$$;

-- Works out a finding's fate from all that is stored, so neither the order of events nor a repeat matters.
CREATE FUNCTION settle_fate(repository text, change text, finding text, happened timestamptz) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    severities text[] := '{suggestion, warning, critical}';
    latest json := (last_seen(repository, change, finding, false)).finding;
    set_aside text := (
        SELECT coalesce(dismissal->>'kind', 'dismissed') FROM dismissals
        WHERE (repository_id, change_key, finding_id) = (repository, change, finding)
            AND array_position(severities, coalesce(dismissal->>'severity', 'critical'))
                >= array_position(severities, latest->>'severity'));
    settled text := CASE
        WHEN set_aside = 'dismissed' THEN 'dismissed'
        WHEN latest->'ruling'->>'kind' = 'refuted' AND EXISTS (
            SELECT FROM events WHERE (repository_id, change_key, kind) = (repository, change, 'withdrawal')
                AND detail->>'finding' = finding) THEN 'withdrawn'
        WHEN was_fixed(repository, change, latest) THEN 'fixed'
        WHEN set_aside = 'waived' THEN 'waived'
        WHEN EXISTS (
            SELECT FROM events, json_array_elements(detail->'findings') AS left_open
            WHERE (repository_id, change_key, kind) = (repository, change, 'merged') AND left_open->>'id' = finding)
        THEN 'merged_open' END;
BEGIN
    DELETE FROM fates
    WHERE (repository_id, change_key, finding_id) = (repository, change, finding) AND fate IS DISTINCT FROM settled;
    INSERT INTO fates SELECT repository, change, finding, latest->>'specialist', settled, happened AT TIME ZONE 'UTC'
    WHERE settled IS NOT NULL AND latest IS NOT NULL ON CONFLICT DO NOTHING;
END $$;

CREATE FUNCTION settle_event() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('tercet fates'), hashtext(NEW.repository_id || NEW.change_key));
    PERFORM settle_fate(NEW.repository_id, NEW.change_key, finding, NEW.at)
    FROM (SELECT NEW.detail->>'finding' UNION SELECT value->>'id' FROM json_array_elements(NEW.detail->'findings')) _ (finding)
    WHERE finding IS NOT NULL;
    RETURN NULL;
END $$;

-- A review can fix a finding or refute it, and can bring one back: it has returned, or has outgrown its dismissal.
CREATE FUNCTION settle_review() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    head text := NEW.record->'change'->>'head';
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('tercet fates'), hashtext(NEW.repository_id || NEW.change_key));
    PERFORM settle_fate(NEW.repository_id, NEW.change_key, value->>'id', now())
    FROM json_array_elements(NEW.record->'findings')
    LEFT JOIN fates ON (repository_id, change_key, finding_id) = (NEW.repository_id, NEW.change_key, value->>'id')
    WHERE value->>'fixed_in' = head OR (fate IS NOT NULL AND (value->>'fixed_in' IS NULL OR (value->>'returned')::boolean))
        OR value->>'id' IN (
            SELECT detail->>'finding' FROM events WHERE review_id = NEW.id AND kind = 'withdrawal');
    RETURN NULL;
END $$;

-- Both run at the commit. Their lock is then the last that is taken, and a replica that freezes cannot be holding it.
CREATE CONSTRAINT TRIGGER settle_fates AFTER INSERT ON events INITIALLY DEFERRED FOR EACH ROW
    WHEN (NEW.kind IN ('dismissal', 'waiver', 'reopen', 'merged')) EXECUTE FUNCTION settle_event();
CREATE CONSTRAINT TRIGGER settle_fates AFTER UPDATE OF record ON reviews INITIALLY DEFERRED FOR EACH ROW
    WHEN (NEW.verdict IS NOT NULL) EXECUTE FUNCTION settle_review();

SELECT settle_fate(repository_id, change_key, detail->>'finding', min(at))
FROM events WHERE kind IN ('fixed', 'dismissal') GROUP BY repository_id, change_key, detail->>'finding';


-- What is in the way ------------------------------------------------------------------------------------------------

-- When the budget that ran out is renewed.
ALTER TABLE holds ADD COLUMN renews_at timestamptz;

-- What each running replica watches. Replicas may have different settings, and one that has died lets its row lapse.
CREATE TABLE watchlists (
    replica text PRIMARY KEY,
    repository_ids text[] NOT NULL,
    -- Why it could not open a repository, by the name that it has in the settings.
    errors jsonb NOT NULL,
    lapses_at timestamptz NOT NULL
);
