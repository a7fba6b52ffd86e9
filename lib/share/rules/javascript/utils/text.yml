id: text
language: JavaScript
arguments: [LITERAL]
# A string, or a constant that is one. LITERAL is given the literal, with its quotes.
rule:
  any:
    - {any: [kind: string, kind: template_string], matches: LITERAL}
    - all:
        - {kind: identifier, pattern: $CONSTANT}
        - inside:
            stopBy: end
            has:
              kind: lexical_declaration
              regex: ^const
              has:
                all:
                  - has: {field: name, pattern: $CONSTANT}
                  - has: {field: value, any: [kind: string, kind: template_string], matches: LITERAL}
