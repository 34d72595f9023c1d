-- A `PlayedGame`: a copy of a profile or a Lab run, which outlives it. Amounts are in money.
CREATE TABLE visit_games (
    digest TEXT PRIMARY KEY NOT NULL,
    name TEXT NOT NULL,
    source TEXT NOT NULL,
    bankroll REAL CHECK (bankroll BETWEEN 0.01 AND 1e9),
    profile TEXT,
    -- An hour's, and NULL until the profile has been simulated.
    mean REAL CHECK (mean BETWEEN -1e20 AND 1e20),
    error REAL CHECK (error BETWEEN 0 AND 1e20),
    sd REAL CHECK (sd BETWEEN 1e-9 AND 1e20),
    smallest REAL CHECK (smallest BETWEEN 0.01 AND 1e20),
    largest REAL CHECK (largest BETWEEN 0.01 AND 1e20),
    spots INTEGER CHECK (spots BETWEEN 1 AND 7),
    table_minimum REAL CHECK (table_minimum BETWEEN 0.01 AND 1e9),
    table_maximum REAL CHECK (table_maximum BETWEEN 0.01 AND 1e9),
    CHECK ((sd ISNULL) = (mean + error ISNULL) AND (spots ISNULL) = (smallest + largest ISNULL))
);

-- Real visits to casinos. A deleted one stays, so that it can be undone and no import revives it.
CREATE TABLE visits (
    uid TEXT PRIMARY KEY NOT NULL,
    position TEXT NOT NULL,  -- orders the visits of one day, as they were entered
    changed_at TEXT NOT NULL,  -- UTC
    is_deleted INTEGER NOT NULL CHECK (is_deleted IN (0, 1)),
    day TEXT NOT NULL CHECK (day IS date(day, '+0 days') AND day >= '1900'),
    place TEXT NOT NULL,
    hours REAL CHECK (hours BETWEEN 0.0001 AND 1e4),
    result REAL NOT NULL CHECK (result BETWEEN -1e9 AND 1e9),
    note TEXT NOT NULL,
    game TEXT REFERENCES visit_games
);

-- The real `Bankroll`, once the player has stated it.
CREATE TABLE visit_bankroll (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    changed_at TEXT NOT NULL,  -- UTC
    start REAL NOT NULL CHECK (start BETWEEN 0.01 AND 1e9),
    risk REAL NOT NULL CHECK (risk > 0 AND risk < 1)
);
