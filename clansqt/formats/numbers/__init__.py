"""Numbers to and from text, exactly and at compiled speed."""
