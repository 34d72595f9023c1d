-- The answers given in the coach's practice, scored or not. Rounds and the streak follow from them.
CREATE TABLE practice_totals (
    day TEXT NOT NULL,
    skill TEXT NOT NULL,
    answers INTEGER NOT NULL,
    PRIMARY KEY (day, skill)
) WITHOUT ROWID;
INSERT INTO practice_totals
SELECT substr(at, 1, 10), skill, count(*) FROM answers WHERE origin = 'practice' GROUP BY 1, 2;

-- A topic's `Memory` as it stood before its first answer of a day, for the last few weeks.
CREATE TABLE morning_totals (
    day TEXT NOT NULL,
    variant TEXT NOT NULL,
    skill TEXT NOT NULL,
    item TEXT NOT NULL,
    lesson TEXT NOT NULL,
    memory TEXT NOT NULL,
    PRIMARY KEY (day, variant, skill, item, lesson)
) WITHOUT ROWID;
REPLACE INTO stale_totals SELECT 'coach', hex(randomblob(4)) WHERE EXISTS (SELECT * FROM answers);

-- The one `Trip` that is planned. It is NULL once called off, so that an import does not revive it.
CREATE TABLE trip (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    changed_at TEXT NOT NULL,  -- UTC
    trip TEXT CHECK (trip IS NULL OR json_valid(trip))
);
