"""Files of weights without their numbers. It also runs outside the server, so nothing here imports torch."""
