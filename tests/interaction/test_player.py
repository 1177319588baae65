import playground
from playground.interaction.commands.model import choose_algorithm


def test_playing_visits_every_step_once_though_it_was_paused_on_the_way(begin):
    user, seen = begin("kmeans", playground.dataset("blobs")), []
    user.state.changed.connect(lambda: seen.append(user.state.step))
    for _ in range(3):
        user.session.player.toggle()
    user.let_time_pass()
    assert seen == [*range(user.state.frame.steps - 1), None] and not user.session.player.playing


def test_another_algorithm_ends_the_playing_and_shows_its_finished_fit(begin):
    user = begin("kmeans", playground.dataset("blobs"))
    user.session.player.toggle()
    choose_algorithm(user.state, "em")
    user.let_time_pass()
    assert user.state.step is None and not user.session.player.playing
