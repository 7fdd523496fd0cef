"""Forces, settling and classic rounds."""
