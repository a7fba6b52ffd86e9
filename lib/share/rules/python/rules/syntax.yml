id: non-cp1252
language: python
message: this prints text that cp1252, the default encoding of Windows, cannot encode; use plain characters
rule:
  any:
    - kind: string_content
      regex: '[^\x00-\x7F\xA0-\xFF€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]'
    - kind: escape_sequence
      regex: '^\\[uU]'
      not: {regex: '(?i)^\\u(0000)?(00[0-7a-f].|015[23]|016[01]|017[8de]|0192|02c6|02dc|201[3489acde]|202[0126]|203[09a]|20ac|2122)$'}
  inside:
    kind: argument_list
    inside: {matches: output-call}
    # Text that is compared, looked up or passed to another function need not come out.
    stopBy:
      any:
        - {kind: argument_list, not: {inside: {has: {field: function, regex: '\.format$'}}}}
        - kind: comparison_operator
        - kind: subscript
        - {kind: attribute, regex: '\.(encode|replace|translate)$'}
        - kind: block
  not:
    inside:
      stopBy: {kind: function_definition}
      kind: block
      inside: {kind: try_statement, has: {kind: except_clause, regex: '^except[^:]*\bUnicode(Encode)?Error\b'}}
---
id: cuda-device
language: python
message: CUDA is used with no check that there is any; use comfy.model_management.get_torch_device()
rule:
  kind: call
  regex: cuda
  any:
    - has: {field: function, kind: attribute, has: {field: attribute, regex: '^cuda$'}}
      not:
        any:
          - has: {field: arguments, regex: '^\(\s*(device\s*=\s*)?[A-Za-z_][\w.]*\s*[,)\[(]'}
          - has: {field: function, regex: '^super\('}
    - all:
        - has: {field: function, regex: '\.to$'}
        - has: {field: arguments, has: {matches: cuda-name}}
    - all:
        - has: {field: function, regex: '\.to$|^torch\.\w+$'}
        - has:
            field: arguments
            has: {kind: keyword_argument, regex: '^(device|map_location)\s*=', has: {field: value, matches: cuda-name}}
---
# Reported only for the packages that comfy-env.toml lists.
id: cuda-package-import
language: python
message: CPU lanes lack $PACKAGE, so this import fails there; import it where it is used
rule:
  all:
    - any:
        - kind: import_statement
          has: {stopBy: end, kind: identifier, pattern: $PACKAGE}
        - kind: import_from_statement
          has: {field: module_name, kind: dotted_name, has: {nthChild: 1, pattern: $PACKAGE}}
    # Not "inside a module", which would print the module with each match.
    - not: {inside: {kind: block}}
