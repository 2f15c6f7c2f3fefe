-- The files that each change's latest entry says something about. It is an index of `memory`, which keeps the history.
CREATE TABLE memory_files (
    repository_id text NOT NULL REFERENCES repositories,
    change_key text NOT NULL,
    -- A hash, since a path can be longer than an index's row.
    file bytea NOT NULL,
    memory_id bigint NOT NULL REFERENCES memory,
    PRIMARY KEY (repository_id, change_key, file)
);

-- So far a finding was stored as the text "SEVERITY in PATH: TITLE".
INSERT INTO memory_files
SELECT DISTINCT repository_id, change_key, sha256(convert_to(path, 'UTF8')), id
FROM (
    SELECT DISTINCT ON (memory.repository_id, change_key) memory.repository_id, change_key, memory.id, entry
    FROM memory JOIN reviews ON reviews.id = review_id
    ORDER BY memory.repository_id, change_key, memory.id DESC
) latest, json_array_elements_text(entry -> 'findings') finding, substring(finding, '^\w+ in ([^ :]+): ') path
WHERE path IS NOT NULL;

CREATE INDEX memory_of_file ON memory_files (repository_id, file, memory_id);
