from freecell_cam import Position, solve
from freecell_cam.engine.analysis import analyse, distinct_moves


def after(position, words):
    for word in words.split():
        position = position.after(position.move(word))
    return position


def test_each_move_has_the_verdict_of_the_position_after_it():
    position = after(Position.deal(1), "1a 1b 1c")
    found = analyse(position)
    assert {one.verdict for one in found.moves} == {"winnable", "lost"}
    for one in found.moves:
        assert one.verdict == solve(position.after(one.move)).verdict
        assert (one.length is None) == (one.verdict == "lost")
    assert (found.verdict, found.moves[-1].verdict) == ("winnable", "lost")


def test_moves_that_lead_to_the_same_table_are_listed_once():
    position = Position.parse("Foundations: H-K C-K D-K S-T\n: JS QS\n: KS")
    assert sorted(map(str, distinct_moves(position))) == ["13", "1a", "2a"]


def test_analyse_prints_every_move_and_says_no_when_none_wins(run, tmp_path):
    (answer,) = run("analyse", "--deal", 1, "--json").records
    assert (answer["verdict"], len(answer["moves"])) == ("winnable", 8)
    assert set(answer["moves"][0]) == {"cards", "from", "to", "verdict", "length"}
    (tmp_path / "last.txt").write_text("Foundations: H-K C-K D-K S-Q\n: KS")
    assert run("analyse", tmp_path / "last.txt").out.splitlines()[1].split()[:5] == ["1h", "wins", "in", "1", "move"]
    lost = run("analyse", "--deal", 1, "--cells", 1)
    assert (lost.status, lost.out.count("loses")) == (1, 8)


def test_deal_prints_a_deal_of_a_level_under_its_number(run):
    title, _, board = run("deal", "--level", "easy").out.partition("\n")
    assert Position.parse(board) == Position.deal(int(title.removeprefix("# Deal ")))
    assert (run("deal").status, run("deal", 1, "--level", "easy").status) == (2, 2)
