"""The coach: what a player's mistakes cost, and what to practise next.

`record` turns answers into what is known of the player on each topic. `costs` prices that in money
an hour. From those prices `practice` chooses questions, and `outlook` says whether they would win.
"""
