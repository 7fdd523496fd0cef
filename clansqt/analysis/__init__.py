"""Clusters, trees, split networks, scaling and tests of significance."""
