"""The facts of the api level: what a pack's source uses, and whether this server has it."""
