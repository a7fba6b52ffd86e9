id: function
language: JavaScript
rule:
  any: [kind: function_expression, kind: arrow_function, kind: function_declaration, kind: method_definition]
