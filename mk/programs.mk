# A link rule for each program.
