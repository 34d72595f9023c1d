-- Cover moves a bet from the last one, which a game now keeps.
UPDATE games SET state = json_set(state, '$.last_bet', json_object(
    'amount', json_extract(state, '$.record.bets[0]'),
    'won', json_extract(state, '$.record.won'),
    'shoe', (SELECT number FROM shoes WHERE id = games.shoe)
))
WHERE json_valid(state)
    AND json_extract(state, '$.record.bets[0]') NOT NULL
    AND json_extract(state, '$.record.won') NOT NULL;
