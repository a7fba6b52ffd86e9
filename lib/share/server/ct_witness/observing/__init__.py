"""Writes down what packs and their nodes do."""
