"""Raw data to pair values."""
