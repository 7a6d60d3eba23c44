"""Renders the marts as one self-contained HTML file."""
