"""Draw an analysis as SVG figures, for use inline or as files."""
