"""Follows a pack's source as far as its text decides it. Nothing of the pack is imported or run."""
