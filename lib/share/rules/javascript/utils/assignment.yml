id: assignment
language: JavaScript
rule:
  any: [kind: assignment_expression, kind: augmented_assignment_expression]
