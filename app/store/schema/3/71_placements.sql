-- Version 2 let the placement quiz pass replies that had no time. Steps that it skipped stay so.
UPDATE step_tries AS try SET is_passed = 1 WHERE is_placement AND run NOT NULL AND (
    SELECT count(*) = try.questions AND count(seconds) < count(*) AND min(is_right)
        AND ifnull(avg(seconds), 0) <= par
    FROM drill_replies AS reply WHERE reply.run = try.run
    AND number BETWEEN first_question AND first_question + try.questions - 1
);
