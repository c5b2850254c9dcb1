from freecell_cam.engine.how_to_play import how_to_play


def test_the_rules_say_which_cards_may_move_and_which_card_is_the_lower():
    (building,) = (topic.text for topic in how_to_play() if topic.title == "Building")
    assert "only the last card or a run" in building
    assert "a red 6 goes on a black 7" in building
