import numpy as np

from clansqt.model.history import History


def test_a_gesture_is_one_step_even_with_other_edits_in_between():
    history, drag = History(), object()
    history.record("drag", drag, {"a": 0}, {"a": 1})
    history.record("other", object(), {"b": 0}, {"b": 1})
    history.record("drag", drag, {"a": 1, "c": 0}, {"a": 2, "c": 1})
    current = {"a": 2, "b": 1, "c": 1}
    assert [history.undo(current), history.undo(current)] == [{"b": 0}, {"a": 0, "c": 0}]
    assert history.redo({"a": 0, "c": 0}) == {"a": 2, "c": 1}


def test_a_gesture_does_not_reach_past_an_edit_of_the_same_field():
    history, drag = History(), object()
    for value, gesture in enumerate([drag, object(), drag]):
        history.record("edit", gesture, {"a": value}, {"a": value + 1})
    assert [step.values["a"] for step in history.done] == [0, 1, 2]


def test_the_oldest_steps_go_past_the_memory_cap_and_shared_arrays_are_free():
    history, shared = History(memory_cap=2500), np.zeros(10_000)
    for number in range(10):
        history.record(str(number), object(), {"a": (shared, np.zeros(100))}, {"a": (shared,)})
    assert [step.label for step in history.done] == ["7", "8", "9"]
