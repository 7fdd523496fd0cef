"""The views beside the map: module NAME has `NAME_scene(document)`."""
