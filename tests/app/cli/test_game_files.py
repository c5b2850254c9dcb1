import pytest

from freecell_cam import Position, Rules
from freecell_cam.app.cli.game_files import load_game, text_of


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("deal", range(1, 9))
def test_a_few_bytes_are_not_taken_for_another_encoding(tmp_path, encoding, deal):
    text = f"#{deal} 1–a"
    (path := tmp_path / "moves.txt").write_bytes(text.encode(encoding))
    assert text_of(str(path)) == text


@pytest.mark.parametrize(("title", "encoding"), [("フリーセル", "shift_jis"), ("Źdźbło", "cp1250"), ("Игра", "cp1251")])
def test_a_comment_in_another_encoding_does_not_spoil_the_board(tmp_path, title, encoding):
    (path := tmp_path / "board.txt").write_bytes(f"# {title}\n{Position.deal(1)}".encode(encoding))
    assert load_game(str(path), Rules()) == Position.deal(1)
