from playground.library.sources import Source
from tests.gui.monkey import Monkey


def test_random_actions_raise_nothing_and_leave_no_stale_picture(start, tmp_path):
    user = start(opened=Source().open())
    Monkey(user, tmp_path, seed=1).run(120)
    user.keys("Esc")
    user.window.session.player.pause()
    user.state.replace_document(Source().open())
    user.settle()
    assert user.state.frame.scene == user.state.snapshot()
