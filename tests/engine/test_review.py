from freecell_cam import Card, Coach, Position
from freecell_cam.engine.review import review_game
from freecell_cam.referee.record.events import Event
from freecell_cam.referee.record.game import Game


def near_the_end(moves_left=45):
    position = Position.deal(617)
    for move in Coach().hint(position).moves[:-moves_left]:
        position = position.after(move)
    return position


def test_a_wasted_move_is_named_with_what_was_better():
    coach, history = Coach(), [near_the_end()]
    start = history[0]
    waste = max(start.legal_moves(), key=lambda move: len(getattr(Coach().hint(start.after(move)), "moves", ())))
    history.append(start.after(waste))
    while not history[-1].won:
        history.append(history[-1].after(coach.hint(history[-1]).move))
    review = review_game(history)
    assert (review.played, review.left, review.losing) == (len(history) - 1, 0, ())
    assert review.shortest < review.played
    worst = review.costliest[0]
    assert (worst.number, worst.move) == (1, waste)
    assert len(Coach().hint(start.after(worst.better)).moves) < review.played - 1


def logged(words, with_boards):
    """Deal 1, where filling the cells from column 1 loses. `u` takes a move back."""
    game = Game([Position.deal(1)])
    game.log.append(Event("position", 0, game.position))
    for word in words.split():
        if word == "u":
            game.history.pop()
            game.log.append(Event("undo", 0, game.position))
        else:
            move = game.position.move(word)
            game.history.append(game.position.after(move))
            game.log.append(Event("move", 0, game.position if with_boards else None, move))
    return game


def test_a_move_that_lost_the_win_is_named_though_it_was_taken_back():
    for with_boards in (True, False):
        game = logged("1a 1b 1c 1d u u u u 6a", with_boards)
        review = review_game(game.history, game.taken_back())
        (lost,) = review.losing
        assert lost.taken_back
        assert lost.move == game.log[lost.number].move
        assert [Coach().outlook(position) for position in (lost.before, lost.after)] == ["winnable", "lost"]
        assert Coach().outlook(lost.before.after(lost.better)) == "winnable"
        assert review.lost_the_win(*(event.position for event in game.timeline()[lost.number - 1 : lost.number + 1]))


def test_renaming_reaches_the_log_and_can_be_undone_exactly():
    game = logged("6a 6b 6h 6h u u 1c", True)
    move = game.position.move("12")
    game.warning = Event("move", 0, None, move, game.position.check(move))
    before = (list(game.history), list(game.log), game.warning)
    for pair in ("6D 6H", "AC 6S"):  # the ace was on a foundation for a while
        one, other = map(Card.parse, pair.split())
        game.rename({one: other, other: one})
        assert game.warning.foul.reason.startswith("6♥") or game.log[-1].move.cards == (one,)
        assert len(game.history) == len(before[0])
        game.rename({one: other, other: one})
        assert (game.history, game.log, game.warning) == before
