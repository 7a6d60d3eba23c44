"""Fits settings to a site's votes. Ratings and discounts are computed by the project's compiled SQL."""
