# An except clause for every exception.
id: broad-handler
language: python
rule:
  kind: except_clause
  regex: '^except\s*(:|[^:]*\b(Base)?Exception\b)'
