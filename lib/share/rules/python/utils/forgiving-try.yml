# A try statement that carries on after a missing device or module.
id: forgiving-try
language: python
rule:
  kind: try_statement
  has:
    kind: except_clause
    regex: '^except\s*(:|[^:]*\b(BaseException|Exception|RuntimeError|AssertionError)\b)'
    not: {has: {kind: block, has: {kind: raise_statement}}}
