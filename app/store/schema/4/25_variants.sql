-- Each game keeps its own record. `variant` is its rule token, or '' for ordinary blackjack, and
-- an answer has it in `details`. Everything stored so far is of ordinary blackjack.
ALTER TABLE day_totals RENAME TO old_totals;
CREATE TABLE day_totals (
    variant TEXT NOT NULL,
    skill TEXT NOT NULL,
    day TEXT NOT NULL,
    profile TEXT NOT NULL,
    origin TEXT NOT NULL,
    answers INTEGER NOT NULL,
    wrong INTEGER NOT NULL,
    timed INTEGER NOT NULL,
    seconds REAL NOT NULL,
    cost REAL NOT NULL,
    PRIMARY KEY (variant, skill, day, profile, origin)
) WITHOUT ROWID;
INSERT INTO day_totals SELECT '', * FROM old_totals;
DROP TABLE old_totals;

ALTER TABLE item_totals RENAME TO old_totals;
CREATE TABLE item_totals (
    variant TEXT NOT NULL,
    skill TEXT NOT NULL,
    item TEXT NOT NULL,
    profile TEXT NOT NULL,
    origin TEXT NOT NULL,
    answers INTEGER NOT NULL,
    wrong INTEGER NOT NULL,
    timed INTEGER NOT NULL,
    seconds REAL NOT NULL,
    cost REAL NOT NULL,
    unit_cost REAL NOT NULL,  -- in opening bets
    PRIMARY KEY (variant, skill, item, profile, origin)
) WITHOUT ROWID;
INSERT INTO item_totals SELECT '', * FROM old_totals;
DROP TABLE old_totals;

-- The step before this one has marked it stale, so it is filled again from the answers.
DROP TABLE topic_totals;
CREATE TABLE topic_totals (
    variant TEXT NOT NULL,
    skill TEXT NOT NULL,
    item TEXT NOT NULL,
    lesson TEXT NOT NULL,
    memory TEXT NOT NULL,
    PRIMARY KEY (variant, skill, item, lesson)
) WITHOUT ROWID;
