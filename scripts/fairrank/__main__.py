"""Runs the command as `python -m fairrank`."""

from fairrank.cli import main

main()
