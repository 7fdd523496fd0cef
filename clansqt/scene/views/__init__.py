"""The views beside the map. Module NAME has `NAME_scene(document)` and `NAME_notes(document)`."""
