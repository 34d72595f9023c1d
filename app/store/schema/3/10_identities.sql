-- Identities that let two copies of a record be merged: see `store/marks.py`.
-- An `id` and a game's name are addresses, which two copies may both have used.

-- A `lineage` is the id under which a shoe or a drill began. Its `trail` has a mark for each step.
ALTER TABLE shoes ADD lineage TEXT NOT NULL DEFAULT '';
ALTER TABLE shoes ADD trail TEXT NOT NULL DEFAULT '';
UPDATE shoes SET lineage = id;
CREATE INDEX shoes_by_lineage ON shoes (lineage);

ALTER TABLE drill_runs ADD lineage TEXT NOT NULL DEFAULT '';
ALTER TABLE drill_runs ADD trail TEXT NOT NULL DEFAULT '';
UPDATE drill_runs SET lineage = id;
CREATE INDEX drill_runs_by_lineage ON drill_runs (lineage);
CREATE INDEX step_tries_by_run ON step_tries (run);

-- A round gets its `uid` as it ends. Each continuation of a shoe holds the rounds that they share.
ALTER TABLE rounds ADD uid TEXT;
ALTER TABLE rounds ADD mistakes INTEGER NOT NULL DEFAULT 0;

ALTER TABLE runs ADD uid TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD renamed_at TEXT NOT NULL DEFAULT '';

-- See `Answer` for the columns. Rows are only ever added, or all deleted.
DROP TRIGGER IF EXISTS add_to_totals;
ALTER TABLE answers RENAME TO answers_by_ref;
CREATE TABLE answers (
    id INTEGER PRIMARY KEY,
    ref TEXT NOT NULL UNIQUE,  -- its place in a shoe or a drill, and since version 3 a mark
    at TEXT NOT NULL CHECK (julianday(at) IS NOT NULL AND at LIKE '____-__-__T%'),  -- local time
    profile TEXT NOT NULL,
    profile_digest TEXT NOT NULL REFERENCES answer_profiles,
    origin TEXT NOT NULL,
    skill TEXT NOT NULL,
    item TEXT NOT NULL,
    question TEXT NOT NULL,
    given TEXT NOT NULL,
    expected TEXT NOT NULL,
    is_right INTEGER NOT NULL CHECK (is_right IN (0, 1)),
    is_close INTEGER NOT NULL CHECK (is_close IN (0, 1)),
    is_scored INTEGER NOT NULL CHECK (is_scored IN (0, 1)),
    seconds REAL CHECK (seconds >= 0),
    cost REAL,
    stake REAL,
    count REAL,
    error REAL,
    cards INTEGER,
    details TEXT NOT NULL CHECK (json_valid(details)),
    uid TEXT NOT NULL UNIQUE,
    is_held INTEGER NOT NULL CHECK (is_held IN (0, 1))  -- out of sight until its test is over
);
CREATE INDEX answers_held ON answers (uid) WHERE is_held;

-- The answers that the end of each open test will release.
CREATE TABLE exam_answers (
    game TEXT NOT NULL REFERENCES exams ON DELETE CASCADE,
    answer TEXT NOT NULL,  -- its uid
    PRIMARY KEY (game, answer)
) WITHOUT ROWID;

-- The `LuckSums` of all the rounds up to each one, so that a plot reads only the rows that it shows.
DROP TABLE luck_totals;
CREATE TABLE luck_totals (
    rounds INTEGER PRIMARY KEY,
    won REAL NOT NULL,
    made REAL NOT NULL,
    faultless REAL NOT NULL,
    squared_bets REAL NOT NULL,
    squared_luck REAL NOT NULL
);

-- The totals that wait to be worked out again. The mark changes whenever they fall further behind.
CREATE TABLE stale_totals (
    name TEXT PRIMARY KEY,
    mark TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO stale_totals SELECT column1, '' FROM (VALUES ('progress'), ('coach'), ('luck'))
WHERE EXISTS (SELECT 1 FROM answers_by_ref) OR EXISTS (SELECT 1 FROM rounds);
