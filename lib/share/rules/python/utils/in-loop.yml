# In the body of a loop of the same function.
id: in-loop
language: python
rule:
  inside:
    stopBy: {kind: function_definition}
    kind: block
    inside: {any: [{kind: for_statement}, {kind: while_statement}]}
