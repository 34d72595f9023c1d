-- Version 2 had one purse. Its money stays with the profile that is current.
UPDATE games SET state = json_set(state, '$.purses', json(ifnull(
    (
        SELECT json_object(
            'owner', profiles.name, 'filled_to', ifnull(json_extract(profile, '$.bankroll'), 1000))
        FROM profiles
        ORDER BY profiles.name IS NOT (
            SELECT json_extract(value, '$') FROM preferences WHERE name = 'current profile'
        ), profiles.name
        LIMIT 1
    ),
    '{"owner": "My game", "filled_to": 1000}'
)))
WHERE name = 'main';
