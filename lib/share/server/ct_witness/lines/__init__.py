"""Which of the pack's lines run, and what those lines do with a node's inputs."""
