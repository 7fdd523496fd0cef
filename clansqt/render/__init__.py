"""The two painters of a scene: OpenGL and QPainter."""
