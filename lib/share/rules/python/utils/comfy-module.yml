# An identifier, captured as MODULE, that this file imports from ComfyUI.
id: comfy-module
language: python
rule:
  kind: identifier
  pattern: $MODULE
  inside:
    stopBy: end
    kind: module
    has:
      any:
        - kind: import_statement
          regex: '^import (comfy|comfy_extras|nodes|folder_paths|execution|server|latent_preview)\b'
          has:
            any:
              - {kind: dotted_name, has: {nthChild: 1, pattern: $MODULE}}
              - {kind: aliased_import, has: {field: alias, pattern: $MODULE}}
        - kind: import_from_statement
          regex: '^from (comfy|comfy_extras|nodes|execution|server)\b'
          has: {stopBy: end, kind: identifier, pattern: $MODULE, not: {inside: {stopBy: end, kind: import_from_statement, field: module_name}}}
