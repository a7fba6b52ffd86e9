id: page-global
language: JavaScript
# A name that no scope around it declares. The app that an extension's hook is given is the page's too.
utils:
  # The name $GLOBAL, where a declaration or a parameter introduces it.
  binding:
    any: [kind: identifier, kind: shorthand_property_identifier_pattern]
    pattern: $GLOBAL
    not: {inside: {field: right, any: [kind: assignment_pattern, kind: object_assignment_pattern]}}
  # A statement that gives $GLOBAL a meaning of its own, and does not just fetch the frontend's.
  declaration:
    any:
      - any: [kind: lexical_declaration, kind: variable_declaration]
        has:
          kind: variable_declarator
          all:
            - has: {field: name, any: [matches: binding, has: {stopBy: end, matches: binding}]}
            - not: {has: {field: value, regex: '^(window|globalThis)(\.(comfyAPI[\w.]*|app|LiteGraph))?$|^comfyAPI\.'}}
      - any: [kind: function_declaration, kind: class_declaration]
        has: {field: name, matches: binding}
      - kind: import_statement
        has: {kind: import_clause, has: {stopBy: end, matches: binding}}
        not: {has: {field: source, regex: '(^.|\.\.)/scripts/\w+\.js'}}
rule:
  all:
    - kind: identifier
    - pattern: $GLOBAL
    - not:
        inside:
          stopBy: end
          any:
            - any: [kind: program, kind: statement_block, kind: for_statement, kind: switch_case]
              has: {any: [matches: declaration, {kind: export_statement, has: {matches: declaration}}]}
            - matches: function
              any:
                - has: {field: parameter, matches: binding}
                - has: {field: parameters, has: {stopBy: end, matches: binding}}
              not: {has: {field: name, regex: '^(init|setup|beforeRegisterNodeDef|registerCustomNodes|nodeCreated)$'}}
            - {kind: catch_clause, has: {field: parameter, matches: binding}}
            - {kind: for_in_statement, has: {field: left, any: [matches: binding, has: {stopBy: end, matches: binding}]}}
