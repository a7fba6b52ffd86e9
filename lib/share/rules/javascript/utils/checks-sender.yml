id: checks-sender
language: JavaScript
# A function that looks at where a message comes from, or passes the event to one that may.
rule:
  matches: function
  any:
    - has: {stopBy: end, regex: '^(source|origin)$', any: [kind: property_identifier, kind: shorthand_property_identifier_pattern]}
    - all:
        - any:
            - has: {field: parameter, pattern: $EVENT}
            - has: {field: parameters, has: {kind: identifier, pattern: $EVENT}}
        - has:
            stopBy: end
            kind: call_expression
            all: [not: {regex: ^console\.}, has: {field: arguments, has: {pattern: $EVENT}}]
