-- The latest answers at the table in each skill and game, with casino conditions and without.
CREATE INDEX answers_by_conditions
ON answers (
    skill, json_extract(details, '$.variant'), json_extract(details, '$.conditions') NOT NULL, at
)
WHERE is_scored AND NOT is_held AND origin IN ('table', 'test-out');
