# What lib/lint/imports.c and callers.c need in order to tell which code ComfyUI runs.
id: import.statement
language: python
rule:
  any: [{kind: import_statement}, {kind: import_from_statement}]
  pattern: $STATEMENT
---
# The fixed start of a module's name that is computed.
id: import.computed
language: python
rule:
  kind: call
  regex: '^(\w+\.)?(import_module|__import__)\('
  has: {field: arguments, has: {stopBy: end, kind: string_content, pattern: $NAME}}
---
id: export
language: python
rule: {kind: assignment, regex: '^__all__\b'}
---
id: loader
language: python
rule:
  kind: call
  regex: '^((\w+\.)*(import_module|__import__|spec_from_file_location|SourceFileLoader|load_custom_node)|exec)\('
---
# The sign of a file that a loader is likely to be after.
id: entry
language: python
rule:
  kind: identifier
  regex: '^(NODE_CLASS_MAPPINGS|INPUT_TYPES|define_schema|comfy_entrypoint|PromptServer)$'
  any:
    - regex: '^NODE_CLASS_MAPPINGS$'
    - inside: {kind: function_definition, field: name}
    - inside: {stopBy: {not: {kind: attribute}}, kind: attribute, regex: 'PromptServer\.instance$'}
---
# Code that importing its file does not run.
id: script
language: python
rule:
  kind: block
  inside:
    kind: if_statement
    field: consequence
    regex: '^if\s*\(?\s*(__name__\s*==\s*.__main__.|.__main__.\s*==\s*__name__|(\w+\.)?TYPE_CHECKING|False)\s*\)?\s*:'
---
# Code that a machine without CUDA is spared, or survives.
id: guard.branch
language: python
rule:
  any:
    - {any: [{kind: elif_clause}, {kind: else_clause}], inside: {matches: without-cuda}}
    - kind: if_statement
      not: {matches: without-cuda}
      any:
        - has: {field: condition, matches: cuda-test}
        - has: {kind: elif_clause, has: {field: condition, matches: cuda-test}}
    - {kind: conditional_expression, has: {nthChild: 2, matches: cuda-test}}
    - {kind: boolean_operator, has: {field: left, matches: cuda-test}}
    - {kind: case_clause, has: {kind: case_pattern, matches: cuda-test}}
    - {kind: for_statement, has: {field: right, matches: cuda-test}}
    - {kind: with_statement, has: {kind: with_clause, regex: 'suppress\(.*(Exception|RuntimeError|AssertionError)|torch\.cuda\.device\([\w.]+\.device\)'}}
    - {kind: block, inside: {matches: forgiving-try}}
    - {kind: else_clause, inside: {matches: forgiving-try}}
---
# The same, from FROM to the end of its block.
id: guard.exit
language: python
rule:
  any: [{kind: block}, {kind: module}]
  has:
    all:
      - any:
          - {kind: assert_statement, matches: cuda-test}
          - {kind: expression_statement, regex: '(?i)^[\w.]*(require|ensure|assert|check)_?(cuda|gpu)\w*\('}
          - kind: if_statement
            all:
              - has:
                  stopBy: {kind: block}
                  kind: block
                  has: {any: [{kind: return_statement}, {kind: raise_statement}, {kind: continue_statement}, {kind: break_statement}]}
              - has: {field: condition, matches: cuda-test}
      - pattern: $FROM # last, as a capture is slow
