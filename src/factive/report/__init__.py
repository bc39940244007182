"""Reports: single HTML files that open offline, and the figures in them."""
