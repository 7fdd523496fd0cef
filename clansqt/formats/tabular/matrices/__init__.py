"""Square and triangular matrices: delimited, PHYLIP and NEXUS."""
