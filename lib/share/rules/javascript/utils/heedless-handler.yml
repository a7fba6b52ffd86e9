id: heedless-handler
language: JavaScript
rule:
  any:
    - {matches: function, not: {matches: checks-sender}}
    - all:
        - {kind: identifier, pattern: $HANDLER}
        - inside:
            stopBy: end
            has:
              any:
                - {kind: function_declaration, has: {field: name, pattern: $HANDLER}, not: {matches: checks-sender}}
                - kind: lexical_declaration
                  has:
                    all:
                      - has: {field: name, pattern: $HANDLER}
                      - has: {field: value, matches: function, not: {matches: checks-sender}}
