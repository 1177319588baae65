"""A teacher's course: making one, ordering it, and going from lesson to lesson in it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from playground.core import PlaygroundError
from playground.interaction.document import readied
from playground.interaction.state import State
from playground.lessons.course import Course, Entry
from playground.lessons.following import Following
from playground.library.lessons import built_in_course


def course_of(state: State) -> Course:
    state.commit()
    if (course := state.content.course) is None:
        raise PlaygroundError("No course is open. Teach ▸ Course ▸ New course starts one.")
    return course


def open_entry(state: State, place: int, course: Course | None = None) -> None:
    course = course or course_of(state)
    lesson = readied(course.entries[place].lesson)
    state.change(state.content.at(0, Following(lesson), building=False, listed=course, entry=place, as_listed=lesson))
    state.hand.take_tool(lesson.stages[0].tool or "add")


def set_entries(state: State, entries: Sequence[Entry], current: int | None) -> None:
    """`current` is the new place of the lesson that is open, or None if that has been taken out."""
    course, content = replace(course_of(state), entries=tuple(entries)), state.content
    if current is None:
        open_entry(state, min(content.entry, len(entries) - 1), course)
    else:
        assert isinstance(content.held, Following)
        state.change(replace(content, listed=course, entry=current, as_listed=content.held.lesson))


def add_entries(state: State, after: int, added: Sequence[Entry]) -> None:
    """They join the chapter of the lesson that they follow."""
    entries, current = list(course_of(state).entries), state.content.entry
    entries[after + 1 : after + 1] = [replace(each, chapter=entries[after].chapter) for each in added]
    set_entries(state, entries, current + len(added) * (current > after))


def remove_entry(state: State, place: int) -> None:
    entries, current = list(course_of(state).entries), state.content.entry
    del entries[place]
    set_entries(state, entries, None if place == current else current - (place < current))


def move_entry(state: State, place: int, direction: int) -> int:
    """At the edge of its chapter, it first joins the next one. Returns its new place."""
    entries, current, other = list(course_of(state).entries), state.content.entry, place + direction
    if not 0 <= other < len(entries):
        return place
    if entries[other].chapter != entries[place].chapter:
        entries[place], other = replace(entries[place], chapter=entries[other].chapter), place
    entries[place], entries[other] = entries[other], entries[place]
    set_entries(state, entries, {place: other, other: place}.get(current, current))
    return other


def name_chapter(state: State, place: int, title: str) -> None:
    """Of the lessons from this one to the end of its chapter. In the middle of one, that starts another."""
    entries = list(course_of(state).entries)
    old = entries[place].chapter
    while place < len(entries) and entries[place].chapter == old != title:
        entries[place], place = replace(entries[place], chapter=title), place + 1
    set_entries(state, entries, state.content.entry)


def name_course(state: State, title: str) -> None:
    held = state.content.held
    assert isinstance(held, Following)
    state.change(replace(state.content, listed=replace(course_of(state), title=title), as_listed=held.lesson))


def following_entry(state: State) -> Entry | None:
    """In the course that is open, or else in the built-in one."""
    course, lesson = state.content.course, state.lesson
    if course:
        return next(iter(course.entries[state.content.entry + 1 :]), None)
    entries = built_in_course().entries if lesson and not lesson.handout else ()
    return next((later for earlier, later in pairwise(entries) if lesson and earlier.lesson.id == lesson.id), None)
