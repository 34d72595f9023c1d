-- Replies as codes: see `grading/replies.py`. `question`, `given` and `expected` stay, as words.
ALTER TABLE answers ADD given_code TEXT NOT NULL DEFAULT '';
ALTER TABLE answers ADD expected_code TEXT NOT NULL DEFAULT '';

-- A blank chart kept its codes in `details`. Choices and numbers were already written as theirs.
UPDATE answers SET
    given_code = CASE
        WHEN given = 'no answer' THEN ''
        WHEN skill = 'bet' THEN 'bet:' || replace(given, 'sit out', '0')
        WHEN skill = 'chart' THEN ifnull(json_extract(details, '$.given'), given)
        ELSE given
    END,
    expected_code = CASE skill
        WHEN 'bet' THEN 'bet:' || replace(expected, 'sit out', '0')
        WHEN 'chart' THEN ifnull(json_extract(details, '$.expected'), expected)
        ELSE expected
    END;

-- The table kept a play that was as good as the chart's as wrong, though it did not score it.
UPDATE answers SET is_right = 1
WHERE NOT is_right AND NOT is_scored AND json_extract(details, '$.mark') = 'fits-shoe';

-- It also marked the expected answer as close, where another would have passed too.
UPDATE answers SET details = json_set(details, '$.mark', 'right')
WHERE NOT is_close AND details LIKE '%"mark":"close"%';
