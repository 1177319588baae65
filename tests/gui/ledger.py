"""Keeps count of what the user has made, and looks for it on the disk."""

from playground.engine.scene import Scene
from playground.files.scenes import LESSON_SUFFIX, SCENE_SUFFIX
from playground.library.sources import Source
from playground.qt.places import home


def things_in(document):
    """Every point, piece of ink and text of a scene or a lesson."""
    stages = () if isinstance(document, Scene) else document.stages
    scenes = [stage.scene for stage in stages] or [document]
    return {
        *(tuple(point) for scene in scenes for point in scene.data.points[-3000:].tolist()),
        *(ink for scene in scenes for ink in scene.ink),
        *(text for stage in stages for text in (stage.title, stage.words, stage.notes) if text),
    }


class Ledger:
    def __init__(self, user, folder):
        self.user, self.folder, self.made, self._read = user, folder, set(), {}
        self.before, self.to_save = self._in_the_window(), things_in(user.state.to_save())

    def _in_the_window(self):
        state = self.user.state
        return things_in(state.scene) | things_in(state.lesson or state.scene) | things_in(state.to_save())

    def _on_disk(self):
        self.user.window.autosave.flush()
        files = [*self.folder.iterdir(), *(home() / "autosave").iterdir()]
        contents = {file.read_bytes(): file for file in files if file.suffix in (SCENE_SUFFIX, LESSON_SUFFIX)}
        for content in contents.keys() - self._read.keys():
            opened = Source(contents[content]).open()
            self._read[content] = things_in(opened.lesson or opened.scene)
        self._read = {content: self._read[content] for content in contents}
        return set().union(*self._read.values())

    def lost(self, makes, removes):
        """After an action that `makes` things, or that `removes` them on purpose or in answer to a question."""
        before, self.before = self.before, self._in_the_window()
        # Points placed to answer a question go with the learner's progress, and not into the lesson.
        state = self.user.state
        is_answer = state.stage and state.stage.is_judged and not state.content.building
        # What is tried in a built-in lesson is let go without a question, and Undo brings it back.
        is_answer = is_answer or (state.document.is_built_in and not state.content.building)
        given = things_in(state.origin.given) if state.origin.given else set()
        self.made |= self.before - before - given if makes and not is_answer else set()
        # A lesson that is being followed still holds what the user has removed from its stage.
        was_to_save, self.to_save = self.to_save, things_in(self.user.state.to_save())
        self.made -= (before - self.before) | (was_to_save - self.to_save) if removes else set()
        return self.made - self._on_disk() if self.made else set()
