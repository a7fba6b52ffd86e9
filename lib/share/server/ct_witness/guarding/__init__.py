"""Keeps what ct makes a pack do from doing harm. It needs only the standard library."""
